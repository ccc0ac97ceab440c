"""The judgements that follow-ups need from an engine."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Protocol

from pydantic import BaseModel

from agent.follow_ups.items import FollowUp
from agent.mail.context import MailContext
from agent.mail.message import Mail
from agent.mail.readings import Skim


class SentText(BaseModel):
    """The owner's own words in a message that they sent."""

    text: str
    at: datetime
    has_files: bool = False


class Commitment(BaseModel):
    quote: str
    due: date | None = None


class SentReading(BaseModel):
    asks: list[Commitment] = []
    promises: list[Commitment] = []
    delivers: bool = False  # it hands something over, or reports it done


class FollowUpEngine(Protocol):
    def skim(self, context: MailContext, mail: Mail) -> Skim:
        """Find a sorted mail's deadline, and whether it only says that an answer will come. This must be cheap."""
        return mail.reading or Skim()

    def read_sent(self, context: MailContext, texts: Sequence[SentText]) -> list[SentReading]:
        """Find what the owner asked for and promised, with one reading for each text."""
        return [SentReading() for _ in texts]

    def write_nudge(self, context: MailContext, item: FollowUp) -> str:
        """Write a short reminder of an unanswered request. By default, this only repeats the request."""
        return item.what


def follow_up_engine(context: MailContext) -> FollowUpEngine:
    return context.engine
