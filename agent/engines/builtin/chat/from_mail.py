"""Answering a question by quoting the owner's mail."""

import calendar
import re

from agent.engines.builtin.english import verbose
from agent.mail.passages import Passage

COVERED = 0.6  # a mail with this share of the question's words is taken to be about it
CLOSE = 0.55  # and so is a sentence this similar to the question
NEAR = 0.9  # a passage with this score is worth showing
SIMILAR = 0.4  # and so is one this similar to the question, even if it has other words
RIVAL = 0.3  # a passage within this of the best score is quoted with it
MAX_QUOTED = 620  # characters

# These words are about the asking, and are not expected in the answer.
ASKING = verbose(
    r"\b(?:(?:e-?)?mails?|please|again|says?|said|tell|told|know|remember|anyone|anything|latest|last|now)\b"
)
MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in calendar.month_name[1:])
DAY = "|".join([*calendar.day_name, "today", "tomorrow", "tonight"])
# A kind of question, and what its answer looks like. The first that fits wins.
SHAPES = [
    (verbose(r"\b(?:phone|mobile|telephone)\b"), verbose(r"\d(?:[\s().-]{0,2}\d){7}")),
    (verbose(r"\b(?:e-?mail\saddress)"), verbose(r"\w@\w")),
    (verbose(r"^(?:by\s|until\s)?when\b | \b(?:what|which)\s(?:time|days?|dates?)\b"),
     verbose(rf"\b(?:{DAY})\b | \d(?:st|nd|rd|th|\s?[ap]m|\s(?:{MONTH}))\b | \b(?:{MONTH})\s\d | \d[:/-]\d\d")),
    (verbose(r"^(?:who|where|why)\b"), None),
    (verbose(r"\bhow\smuch\b(?!\stime) | \b(?:price|cost|quoted?|fee|charge|pay|budget)\b"),
     verbose(r"[$€£¥]\s?\d | \d\s?(?:[$€£¥]|k\b|usd|eur|gbp|chf|dollars|pounds) | (?:usd|eur|gbp|chf)\s?\d")),
    (verbose(r"\bhow\s(?:many|long)\b | \b(?:number|code|reference)\b"),
     verbose(r"\d | \b(?:two|three|four|five|six|seven|eight|nine|ten|twelve)\b")),
]  # fmt: skip


def answer_shape(question: str) -> re.Pattern[str] | None:
    return next((shape for kind, shape in SHAPES if kind.search(question)), None)


def mail_query(question: str) -> str:
    return question if "address" in question else " ".join(ASKING.sub("", question).split())


def is_sure(passages: list[Passage]) -> bool:
    best = next(iter(passages), None)
    return bool(best and best.has_shape is not False and (best.covered >= COVERED or best.closeness >= CLOSE))


def quoted_mail(passages: list[Passage]) -> str:
    """The best passage, with a later word on it or a close rival. Empty if none is near the question."""
    if not passages or (passages[0].score < NEAR and passages[0].closeness < SIMILAR):
        return ""
    best, *others = passages
    is_clear = is_sure(passages)
    rivals = [it for it in others[:1] if it.is_update or it.score >= max(best.score - RIVAL, NEAR * is_clear)]
    lines = [f"{it.source}: “{it.short}”" for it in (best, *rivals)]
    if len("".join(lines)) > MAX_QUOTED:
        lines = [f"{it.source}: “{it.sentence}”" for it in (best, *rivals)]
    heading = [] if is_clear else ["I'm not sure that I found it. This is the closest in your mail."]
    if any(it.is_update for it in rivals):
        lines, heading = lines[::-1], [*heading, "The newest comes first."]
    return "\n".join([*filter(None, [" ".join(heading)]), *lines])
