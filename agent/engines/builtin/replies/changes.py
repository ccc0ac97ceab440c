"""Orders to change a draft's very words, such as "change £200 to £250" and "take out the first sentence"."""

import re

from agent.engines.builtin.english import sentences, verbose
from agent.engines.builtin.replies.letter import split_letter
from agent.memory.words import stems

SWAPS = [
    verbose(rf"(?:(?:please|also|and)\ )*{order}[.!]?$")
    for order in (
        r"(?:change|replace|swap|correct)\ (?P<old>.+?)\ (?:to|with|for|into)\ (?P<new>.+?)",
        r"(?:say|write|use|put|make\ it|it's|it\ should\ be)\ (?P<new>.+?),?"
        r"\ (?:instead\ of|rather\ than|not)\ (?P<old>.+?)",
    )
]
REMOVAL = verbose(
    r"""(?:(?:please|also|and)\ )*(?:remove|delete|drop|cut|lose|(?:take|leave)\ out)\ (?:the\ )?
    (?: (?P<nth>first|second|third|last)\ (?P<unit>sentence|line|paragraph)
      | (?:sentence|line|bit|part)\ (?:about|on|with)\ (?P<topic>.+?)
      | (?P<words>“.+”) )[.!]?$"""
)
PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}


def read_changes(wish: str, draft: str) -> list[tuple[str, str]]:
    """Words of the draft, each with what replaces it. Empty for any other wish, or if the words are not there."""
    if swap := next(filter(None, (pattern.match(wish) for pattern in SWAPS)), None):
        return [(old, swap["new"].strip("“”")) for old in _as_written(swap["old"], draft)]
    if not (removal := REMOVAL.match(wish)):
        return []
    body = split_letter(draft).body
    if removal["words"]:
        found = _as_written(removal["words"], draft)
    elif removal["topic"]:
        topic = set(stems(removal["topic"]))
        found = [sentence for sentence in sentences(body) if topic and topic <= set(stems(sentence))]
    else:
        units = body.split("\n\n") if removal["unit"].lower() == "paragraph" else sentences(body)
        found = units[PLACES[removal["nth"].lower()] :][:1]
    return [(old, "") for old in found if old and old in draft]


def _as_written(words: str, draft: str) -> list[str]:
    pattern = rf"(?<!\w){re.escape(words.strip('“”'))}(?!\w|[.,]\d)"
    return list(dict.fromkeys(filter(str.strip, re.findall(pattern, draft, re.I))))
