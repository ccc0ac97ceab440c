"""The ready-made answers to a request, and the question that offers them to the owner."""

import re
from collections.abc import Callable

from agent.engines.builtin.replies.acts import ROUTINE
from agent.engines.builtin.replies.addressing import first_name
from agent.engines.builtin.replies.asks import MAX_ASKS, MAX_TEXT
from agent.engines.builtin.replies.letter import as_sentence
from agent.engines.builtin.replies.phrasebook import Phrasebook
from agent.mail.case import Case
from agent.mail.message import Choice
from agent.mail.readings import Ask
from agent.mail.tools.owner import Part, Question
from agent.mail.writing.checks import LINKS
from agent.models.embedder import Vector

# For each kind of request, a button's label and the phrase that it stands for.
ANSWERS = {
    "review": {"Yes": "review", "No": "refuse"},
    "look": {"Yes": "look", "No": "refuse"},
    "send": {"Yes": "send", "No": "refuse"},
    "favour": {"Yes": "help", "No": "refuse"},
    "approval": {"Agree": "agree", "Disagree": "disagree"},
    "permission": {"That's fine": "agree", "Rather not": "object"},
    "invitation": {"Accept": "attend", "Decline": "pass"},
    "fact": {"Yes": "yes", "No": "no"},
    "meet": {"Ask for times": "ask when", "Decline": "regrets"},
}
TO_NEWS = {"Thanks": "thanks", "On it": "on it", "Sorry to hear": "sorry", "Congratulations": "congratulations"}
TOO_LONG = "This mail is longer than Steward reads, so it may ask for more than is listed here."


def choices_for(ask: Ask | None, case: Case, book: Phrasebook) -> list[Choice]:
    """Each choice's text is a sentence for the reply."""
    reading = case.mail.reading
    phrases = TO_NEWS if not ask else ANSWERS.get(ask.kind, {}) | {"Later": "later"}
    if ask and reading and reading.is_urgent and ask.kind in (*ROUTINE, "favour", "open"):
        phrases = {label: name for label, name in phrases.items() if name != "later"} | {
            "On it": "on it",
            "Later": "later",
        }
    if reading and reading.meeting and reading.meeting.quotes:  # they have named times already
        phrases = {label: name for label, name in phrases.items() if name != "ask when"}
    options = options_in(ask.quote, case.context.embed) if ask and ask.kind == "either" else []
    return [*options, *(Choice(label=label, text=book.say(name)) for label, name in phrases.items())]


def question_about(asks: list[Ask], case: Case, book: Phrasebook) -> Question:
    """A mail with several requests gets a part for each, whose choices go into the reply below that request."""
    who, quotes = first_name(case.mail) or "The sender", [LINKS.sub("(link)", ask.quote) for ask in asks[:MAX_ASKS]]
    notice = TOO_LONG if len(asks) > MAX_ASKS or len(case.mail.own_text) > MAX_TEXT else ""
    if len(asks) < 2:
        content = f"{who} writes: “{quotes[0]}”" if asks else "I found no question in this mail."
        return Question(content=content, choices=choices_for(next(iter(asks), None), case, book), notice=notice)
    parts = [Part(text=quote, choices=choices_for(ask, case, book)) for ask, quote in zip(asks, quotes, strict=False)]
    listed = "\n".join(f"{number}. “{quote}”" for number, quote in enumerate(quotes, 1))
    later = Choice(label="Later", text=book.say("later"))
    return Question(content=f"{who} writes:\n{listed}"[:2000], choices=[later], parts=parts, notice=notice)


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
