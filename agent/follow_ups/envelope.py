"""The few headers of a message that decide whether another one answers it."""

import re
from datetime import datetime
from email.utils import parseaddr
from typing import Self

from pydantic import BaseModel

from agent.mail.message import Email

MAX_PEOPLE = 50
REPLY_MARKS = re.compile(r"(?:\w{2,3} ?: ?)*")  # Re:, Fwd:, AW: and their like


class Envelope(BaseModel):
    sender: str
    to: list[str]  # as in the header, with names
    cc: list[str]
    subject: str
    message_id: str
    references: list[str]
    at: datetime

    @classmethod
    def of(cls, email: Email, at: datetime) -> Self:
        return cls(
            sender=email.sender,
            to=email.to[:MAX_PEOPLE],
            cc=email.cc[:MAX_PEOPLE],
            subject=email.subject[:300],
            message_id=email.message_id,
            references=email.references,
            at=at,
        )

    @property
    def recipients(self) -> set[str]:
        return {parseaddr(person)[1].lower() for person in (*self.to, *self.cc)}

    @property
    def topic(self) -> str:
        return REPLY_MARKS.sub("", self.subject.casefold(), count=1).strip()

    @property
    def is_reply(self) -> bool:
        return bool(self.references) or self.topic != self.subject.casefold().strip()

    def follows(self, earlier: "Envelope") -> bool:
        """Whether this is a later message of the same conversation. Some programs keep only the subject."""
        if earlier.message_id and earlier.message_id in self.references:
            return True
        is_same_thread = not set(self.references).isdisjoint(earlier.references)
        is_same_topic = bool(self.topic) and self.topic == earlier.topic
        if self.at <= earlier.at or not (is_same_thread or is_same_topic):
            return False
        if self.sender == earlier.sender:
            return not self.recipients.isdisjoint(earlier.recipients)
        links = (self.sender in earlier.recipients, earlier.sender in self.recipients)
        return any(links) if is_same_thread else all(links)
