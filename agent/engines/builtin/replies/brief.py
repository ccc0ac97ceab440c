"""Everything that a reply may be built from. A fact that is not in the brief does not belong in the draft."""

import re
from datetime import date, datetime
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from agent.mail import meeting
from agent.mail.case import Case
from agent.mail.message import Email
from agent.memory.rules import Style

DECLINES = re.compile(r"(?<!n't )(?<!not )\b(?:decline|say no|turn \w+ down)\b|^no[,.]", re.I)
REGRETS = "I'm afraid I can't make this meeting."


class Meeting(BaseModel):
    start: datetime
    minutes: int
    title: str
    location: str = ""


class Brief(BaseModel):
    email: Email
    owner_name: str
    now: datetime  # in the owner's zone
    style: Style = Style()
    booked: Meeting | None = None
    offers: list[datetime] = []
    offer_minutes: int = 30
    named_time: Literal["", "taken", "passed"] = ""  # why there are offers, though the sender named a time
    owner_said: list[tuple[str, str]] = []  # the question put to the owner, or "", and the owner's words
    also_say: list[str] = []  # finished sentences from feedback on this draft

    @model_validator(mode="after")
    def _no_offers_with_a_refusal(self) -> Self:
        told = [*(words for question, words in self.owner_said if not question), *self.also_say]
        if any(map(DECLINES.search, told)):
            self.offers, self.named_time = [], ""
        return self

    @property
    def sent_on(self) -> date:
        """The day that the sender meant by "today"."""
        return (self.email.date or self.now).date()

    @property
    def owner_words(self) -> str:
        """All the text that the owner supplied, now or as a preference."""
        style, event = self.style, [self.booked.title, self.booked.location] if self.booked else []
        lasting = [style.greeting or "", style.sign_off or "", *style.add_phrase, self.owner_name]
        return "\n".join([*(words for _, words in self.owner_said), *self.also_say, *event, *lasting])

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.now.tzinfo)


def brief_of(case: Case) -> Brief:
    free, offers, is_declined = meeting.availability(case), meeting.offers(case), meeting.is_declined(case)
    said = [step.understood for step in case.steps]
    also_say = [sentence for it in said if is_declined or not it.declines_meeting for sentence in it.say]
    booked = None
    if event := meeting.booked(case):
        minutes = (event.end - event.start).seconds // 60 or 24 * 60
        booked = Meeting(start=event.start, minutes=minutes, title=event.title, location=event.location)
    return Brief(
        email=case.mail,
        owner_name=case.context.settings.owner_name,
        now=case.now,
        style=meeting.preferred(case, Style),
        booked=booked,
        offers=offers,
        offer_minutes=free.get("minutes", 30),
        named_time=free["named_time"] if offers else "",
        owner_said=[
            (step.args.get("content", ""), step.feedback)
            for step in case.steps
            if step.feedback and step.tool in ("Question", "notify")
        ],
        also_say=also_say or ([REGRETS] if is_declined else []),
    )
