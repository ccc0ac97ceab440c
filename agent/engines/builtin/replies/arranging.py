"""Which of a mail's questions only arrange its meeting, so that an invitation or offered times answer them."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from agent.engines.builtin.replies.asks import MAX_TEXT, Ask, find_asks
from agent.engines.builtin.replies.brief import Brief
from agent.engines.builtin.replies.cues import WHERE_TO_MEET
from agent.engines.builtin.replies.patterns import verbose
from agent.engines.builtin.times.requests import find_meeting_request, outline_times

ANY_DAY = datetime(2030, 1, 1, tzinfo=UTC)  # it matters only that a time is named, not which
AT_THAT_TIME = verbose(r"\b(?:can|could|shall)\ we\b.*\b(?:then|together)\?")
TIME = re.compile("[DHLSX]")  # in an outline
ITS_PURPOSE = verbose(r"\b(?:\w+\ (?:call|meeting|chat)\b|to\ (?:discuss|go\ (?:over|through)|talk)\ .*)")
ARRANGING = frozenset(
    """a an the that this these those it one either both any something which what what's when whether if how how's
    is are be do does would will can could shall may please kindly just simply still instead then also so or and but
    i me my we us our you your with for to of on in at about by from like want let know tell say put down send me
    yes ok okay alright all right fine good better best easier easiest possible doable convenient suitable acceptable
    work works suit suits fit fits sound look prefer pick choose grab find confirm make join come attend able keen
    time times day start slot spot block invite invitation calendar diary schedule side end
    nothing not can't avoid allow reply accept move push slide try again use take same next""".split()  # noqa: SIM905
)


def besides_the_meeting(brief: Brief) -> list[Ask]:
    """What the mail asks that an invitation or offered times do not settle."""
    email, asks = brief.email, find_asks(brief.email)
    if not (brief.booked or brief.offers):
        return list(asks.questions)
    text = email.latest_text[:MAX_TEXT]

    def is_settled(ask: Ask) -> bool:
        if WHERE_TO_MEET.search(ask.text):
            return bool(brief.booked and brief.booked.location)
        return _is_the_request(ask, text) or (ask.kind != "review" and _arranges(ask))

    return [ask for ask in asks.of("fact", "review", "task") if not is_settled(ask)]


@lru_cache(maxsize=256)  # the composer and several checks ask about the same mail
def _is_the_request(ask: Ask, text: str) -> bool:
    """Whether the mail would not ask to meet without it, as with "Final walkthrough on Thursday at 10?"."""
    rest = re.sub(r"\s+".join(map(re.escape, ask.text.split())), "", text)
    return _asks_to_meet(text) and not _asks_to_meet(rest)


@lru_cache(maxsize=256)
def _arranges(ask: Ask) -> bool:
    """Whether it asks to meet, or asks nothing but when: "Which of those suits you?"."""
    if _asks_to_meet(ask.text):
        return True
    outline = outline_times(ask.text, ANY_DAY)
    if not TIME.search(outline + outline_times(ask.lead_in, ANY_DAY)):
        return False
    words = re.findall(r"[a-z']+", ITS_PURPOSE.sub("", outline))
    return ARRANGING.issuperset(words) or bool(AT_THAT_TIME.search(outline))


@lru_cache(maxsize=256)  # the whole mail is read once, however many questions it has
def _asks_to_meet(text: str) -> bool:
    return find_meeting_request("", text, ANY_DAY, UTC) is not None
