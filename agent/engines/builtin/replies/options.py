"""The options of an either/or question, in the sender's words."""

import re
from collections.abc import Callable

from agent.engines.builtin.replies.letter import as_sentence
from agent.mail.message import Choice
from agent.mail.writing.checks import LINKS
from agent.models.embedder import Vector

MAX_WORDS = 8
ORDINALS = ("first", "second", "third", "fourth")
# An option with one of these would mean something else in the owner's mouth, so it is quoted.
PERSONAL = re.compile(r"\b(?:I|me|my|mine|myself|we|us|ours?|you|yours?|yourself)\b", re.I)


def options_in(question: str, embed: Callable[[str], Vector]) -> list[Choice]:
    before, _, last = re.split(r"[:;–—]\s| - ", question.rstrip("?.! "))[-1].rpartition(" or ")
    last = last.partition(",")[0].strip()
    if not (before and last) or len(last.split()) > MAX_WORDS or LINKS.search(question):
        return []
    parts = before.rstrip(",").split(", ")
    options = [_start_like(parts.pop(), last, embed), last]
    if parts and options[0] == before.rstrip(",").rpartition(", ")[2]:  # a list may have more, as in "A, B or C"
        while parts and len(options) < len(ORDINALS) and _is_listed(parts[-1], options, embed):
            options.insert(0, _start_like(parts.pop(), options[0], embed))
    return [
        Choice(label=it, text=f"The {nth}: “{it}”." if PERSONAL.search(" ".join(options)) else as_sentence(it))
        for nth, it in zip(ORDINALS, options, strict=False)
    ]


def _start_like(words: str, other: str, embed: Callable[[str], Vector]) -> str:
    """The end of these words that runs parallel to the other option."""
    split, theirs = words.split(), other.split()
    endings = [split[start:] for start in range(max(0, len(split) - MAX_WORDS), len(split))]
    alike = [it for it in endings if it[0].lower() == theirs[0].lower()]
    if alike:
        return " ".join(alike[-1])
    return " ".join(max(endings, key=lambda it: embed(" ".join(it)) @ embed(" ".join(theirs[: len(it)]))))


def _is_listed(words: str, options: list[str], embed: Callable[[str], Vector]) -> bool:
    """Whether the words before a comma end on one more option, and are no lead-in such as "Which do you prefer"."""
    first, second = embed(options[0]), embed(options[1])
    return bool(embed(_start_like(words, options[0], embed)) @ (first + second) / 2 >= 0.6 * (first @ second))
