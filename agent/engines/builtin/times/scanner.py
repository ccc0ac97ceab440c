"""Find time phrases, and leave an outline of the text with a capital letter in the place of each.

    "Could we talk on Tuesday 2 March at 3pm ET for half an hour?"  ->  "could we talk on D H Z for L?"

D stands for days, H for hours, Z for a zone, L for a length, S for a shift and X for what cannot be trusted.
Phrases are tried in order, so a later one can be made of earlier ones, such as "D to D". An outline keeps its length
while it is scanned, with underscores after each letter, so that positions stay true.
"""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from agent.engines.builtin.english import BULLET, WRAPPED_LINE
from agent.scheduling.requests import Hours

MAX_CHARACTERS = 6000
NEW_SENTENCE = (
    r"(?!Mon|Tue|Wed|Thu|Fri|Sat|Sun|Eastern|Central|Mountain|Pacific|(?:\w+ ){1,2}time\b)(?-i:[A-Z][a-z]|I\b)"
)
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:be|work|not|have|suit|need|i|we)\b)|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = rf"(?:(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}|{MONTH} \d\d?(?:st|nd|rd|th)?|the \d\d?(?:st|nd|rd|th))\b"
SPELLINGS = [
    (re.compile(r"\b(?:https?://|www\.)\S+|(?<!\S)[^\s@]+@\S+"), "link"),
    (re.compile(rf"(?<![a-z])([ap])\.m\b(?:\.(?! {NEW_SENTENCE}))?", re.I), r"\1m"),
    (re.compile(r"\b(?:a )?fortnight\b", re.I), "two weeks"),
    (re.compile(r"(?<=\d) ?(?:½|1/2)(?= ?h)(?<!\d1/2)"), ".5"),
    (re.compile(r"(?:¾|\b3/4)(?: of)?(?: an)? hour"), "45 minutes"),
    (re.compile(r"\b(\d\d):?(\d\d)Z\b"), r"\1:\2 UTC"),
    (re.compile(r"\bthe (morning|afternoon|evening) (before|after)(?=[,.?]| at )", re.I), r"the day \2, \1"),
    (re.compile(r"^(?:Morning|Afternoon|Evening)(?=,? (?!I\b)[A-Z][a-z]+[,.!]|,?$|!| all\b)", re.M), "Hello"),
    (re.compile(r"\b(early|later?) this (?=morning|afternoon)", re.I), r"today \1 "),
    (
        re.compile(r"\b(early|late|mid)[ -](?:on )?((?:next )?(?:tomorrow|\w+day)) (?=morning|afternoon)", re.I),
        r"\2 \1 ",
    ),
    (re.compile(rf"\b(\w+day) (morning|afternoon|evening),? \(?({DATE})\)?", re.I), r"\1 \3 \2"),
    (re.compile(r"\blast night\b", re.I), "yesterday"),
    (re.compile(r"\b(?:apart|aside) from\b", re.I), "except"),  # or "from 12 to 2" would take the word
    (re.compile(r"\btonight\b", re.I), "this evening"),
    (re.compile(r"[^\S\n ]"), " "),
    (WRAPPED_LINE, " "),
    (BULLET, ""),
    (re.compile(" {2,}"), " "),
]
PLAIN_MARKS = str.maketrans("’‘–‑_*", "''--  ", "\r") | {ord("—"): " - "}
MOVE = (
    r"(?<!our )(?<!my )(?<!the )(?:(?<=if we )(?:moved|pushed|shifted)|mov(?:e|ing)|push(?:ing)?|shift"
    r"|re-?schedul(?:e|ing)|rearrange|postpone|bump"
    r"|switch|change|bring(?=[^.?!]{0,40} forward)|pull|slide|delay|swap)"
)
MOVE_UNDER_WAY = re.compile(rf"\b{MOVE}\b(?:(?! to )[^.?!\n])*$")
PHRASAL_VERB = re.compile(
    r"\b(?:(?:come|stop|swing|drop|pop)(?:ping)? by"
    r"|(?:go|run|walk|talk|read|work)[ -](?:(?:it|this|them|you) )?through)$"
)
COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
D, H = "D_*", "H_*"


class Outline(NamedTuple):
    text: str
    values: dict[int, Any]  # of each capital letter, by its position
    words: dict[int, str]  # that each stands for


class Scan:
    def __init__(
        self, text: str, sent_at: datetime, owner_zone: tzinfo, meal: str = "", old_hours: Hours | None = None
    ) -> None:
        self.old_hours = old_hours  # named earlier in the thread
        self.text = self.outline = text.lower()
        self.sent_at, self.today, self.owner_zone, self.meal = sent_at, sent_at.date(), owner_zone, meal
        self.values: dict[int, Any] = {}  # by position

    def read(self, phrases: Iterable["Phrase"]) -> None:
        for letter, pattern, reader, hint in phrases:
            if hint in self.outline:
                self.outline = pattern.sub(lambda match: self._mark(match, letter, reader), self.outline)  # noqa: B023

    def at(self, match: re.Match[str], group: str) -> Any:
        """The value of the earlier phrase that a group matched."""
        return self.values[match.start(group)]

    def is_moving(self, match: re.Match[str]) -> bool:
        """Whether 'A to B' here moves a meeting from A to B, and so is no range."""
        return " to " in match[0] and bool(MOVE_UNDER_WAY.search(self.before(match, 60)))

    def ends_a_verb(self, match: re.Match[str]) -> bool:
        """Whether the first word belongs to the one before it, as in "stop by Friday" and "read-through Monday"."""
        return bool(PHRASAL_VERB.search(self.before(match, 20) + match[0].partition(" ")[0]))

    def before(self, match: re.Match[str], characters: int) -> str:
        return self.outline[max(0, match.start() - characters) : match.start()]

    def compact(self) -> Outline:
        """The outline without its padding."""
        outline = self.outline.replace("_", "")
        padded, bare = (re.finditer("[A-Z]_*", text) for text in (self.outline, outline))
        places = {new.start(): old for old, new in zip(padded, bare, strict=True)}
        values = {at: self.values[old.start()] for at, old in places.items()}
        return Outline(outline, values, {at: self.text[old.start() : old.end()] for at, old in places.items()})

    def _mark(self, match: re.Match[str], letter: str, reader: "Reader") -> str:
        """A group named `it` is the phrase itself, and the rest of the match only its surroundings."""
        if (value := reader(match, self)) is None:
            return match[0]
        start, end = match.span("it" if "it" in match.re.groupindex else 0)
        self.values[start] = value
        return self.outline[match.start() : start] + letter.ljust(end - start, "_") + self.outline[end : match.end()]


Reader = Callable[[re.Match[str], Scan], Any]


class Phrase(NamedTuple):
    letter: str
    pattern: re.Pattern[str]
    reader: Reader  # gives the value, or None if the match turns out to be something else
    hint: str  # part of every match; looking for it first saves most of the time


class Phrases(list[Phrase]):
    """A table of phrases, filled by decorating their readers."""

    def reads(self, letter: str, pattern: str, hint: str = "") -> Callable[[Reader], Reader]:
        def register(reader: Reader) -> Reader:
            self.append(Phrase(letter, re.compile(rf"(?<!\w)(?:{pattern})(?!\w)"), reader, hint))
            return reader

        return register


def any_of(*alternatives: str) -> re.Pattern[str]:
    """A pattern for any of these whole words or phrases."""
    return re.compile(rf"(?<![\w'])(?:{'|'.join(alternatives)})(?!\w)")


def tidy(text: str) -> str:
    """The start of a text, with one spelling for the things that have many."""
    text = text[:MAX_CHARACTERS].translate(PLAIN_MARKS)
    for pattern, spelling in SPELLINGS:
        text = pattern.sub(spelling, text)
    return text


def count(word: str) -> int:
    return int(word) if word.isdecimal() else COUNTS.index(word) + 1 if word in COUNTS else 1
