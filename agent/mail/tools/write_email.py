"""The reply."""

from typing import Any, Self

from pydantic import Field, field_validator

from agent.mail import meeting
from agent.mail.case import Case
from agent.mail.outgoing import build_reply, parse_recipients, reply_address, reply_subject
from agent.mail.tools.tool import Tool

MAX_CONTENT = 50_000


class WriteEmail(Tool):
    """Send the reply."""

    name = "write_email"
    label = "Reply"
    ends_mail = True

    to: str
    subject: str = Field(min_length=1, max_length=1000)
    content: str = Field(min_length=1, max_length=MAX_CONTENT)

    @field_validator("subject")
    @classmethod
    def _is_one_line(cls, subject: str) -> str:
        return one_line(subject)

    @classmethod
    def reply(cls, case: Case, content: str) -> Self:
        """An engine gives the words. The recipient and the subject come from the mail."""
        return cls(to=reply_address(case.mail), subject=reply_subject(case.mail)[:1000], content=content)

    def verify(self, case: Case) -> None:
        parse_recipients(self.to)

    def details(self, case: Case) -> dict[str, Any]:
        is_booked, request = case.done(meeting.SCHEDULE_MEETING), meeting.open_request(case)
        if is_booked and case.steps[-1].understood.meeting:
            return {"notice": "The invitation has been approved already, so its time stays as it is."}
        if not is_booked and meeting.availability(case).get("slot"):
            return {"notice": "No invitation goes with this reply."}
        return {"notice": request.doubt if request and meeting.offers(case) else ""}  # why the time was not booked

    def run(self, case: Case, call_id: str) -> dict[str, Any]:
        send(case, call_id, self.to, self.subject, self.content)
        return {"outcome": "Replied"}


def send(case: Case, call_id: str, to: str, subject: str, content: str, ics: bytes = b"") -> None:
    """Hand an approved message to the outbox, which takes each `call_id` once."""
    context = case.context
    message = build_reply(case.mail, context.settings.owner, to, subject, content, case.now, call_id, ics)
    context.outbox.add(call_id, case.mail, message)
    context.outbox.deliver(call_id)


def one_line(text: str) -> str:
    if len(text.splitlines()) > 1:
        raise ValueError("keep it to one line")
    return text
