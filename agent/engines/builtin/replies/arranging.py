"""Which of a mail's questions only arrange its meeting, so that an invitation or offered times answer them."""

import re
from datetime import UTC
from functools import lru_cache

from agent.engines.builtin.english import verbose
from agent.engines.builtin.replies.asks import Ask, find_asks, written
from agent.engines.builtin.replies.timing import ANY_DAY, time_phrases
from agent.engines.builtin.times.requests import find_meeting_request, outline_times
from agent.mail import meeting
from agent.mail.case import Case

WHERE_TO_MEET = verbose(r"(?<!when\ and\ )\bwhere\ (?!and\ when)(?:\w+\ ){1,4}meet\b")
AT_THAT_TIME = verbose(r"\b(?:can|could|shall)\ we\b.*\b(?:then|together)\?")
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


def open_asks(case: Case) -> list[Ask]:
    """What the mail asks, apart from what an invitation, offered times or a refusal to meet settle."""
    asks, event = find_asks(case.mail), meeting.booked(case)
    if not (event or meeting.offers(case) or meeting.is_declined(case)):
        return list(asks)

    def is_settled(ask: Ask) -> bool:
        if WHERE_TO_MEET.search(ask.text):
            return not event or bool(event.location)
        return _is_the_request(ask, written(case.mail)) or (ask.kind != "review" and _arranges(ask))

    return [ask for ask in asks if not is_settled(ask)]


def _is_the_request(ask: Ask, text: str) -> bool:
    """Whether the mail would not ask to meet without it, as with "Final walkthrough on Thursday at 10?"."""
    rest = re.sub(r"\s+".join(map(re.escape, ask.text.split())), "", text)
    return _asks_to_meet(text) and not _asks_to_meet(rest)


def _arranges(ask: Ask) -> bool:
    """Whether it asks to meet, or asks nothing but when: "Which of those suits you?"."""
    if _asks_to_meet(ask.text):
        return True
    outline = outline_times(ask.text, ANY_DAY)
    only_arranges = ARRANGING.issuperset(re.findall(r"[a-z']+", ITS_PURPOSE.sub("", outline)))
    return bool(time_phrases(f"{ask.lead_in} {ask.text}") and (only_arranges or AT_THAT_TIME.search(outline)))


@lru_cache(maxsize=256)  # each step of a mail asks again
def _asks_to_meet(text: str) -> bool:
    return find_meeting_request("", text, ANY_DAY, UTC) is not None
