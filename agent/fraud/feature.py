"""Screening: each mail is looked at when it is sorted, and again if reading it turns up a risky request."""

from typing import Any, Protocol

from agent.feature import Feature
from agent.fraud.warnings import find_warnings
from agent.mail.context import MailContext
from agent.mail.headers import is_own
from agent.mail.message import Mail
from agent.mail.readings import Risk


class FraudEngine(Protocol):
    def find_risks(self, context: MailContext, mail: Mail) -> list[Risk]:
        """The requests of a kind that fraud relies on. This runs for every mail, so it must be cheap."""
        return mail.reading.risks if mail.reading else []


def screen(mail: Mail, context: MailContext) -> dict[str, Any] | None:
    engine: FraudEngine = context.engine
    warnings = [] if is_own(context, mail) else find_warnings(context, mail, engine.find_risks(context, mail))
    return {"warnings": warnings} if warnings else None


def screen_the_reading(mail: Mail, context: MailContext) -> dict[str, Any] | None:
    if mail.warnings or mail.is_genuine or not (mail.reading and mail.reading.risks):
        return None
    return {"warnings": find_warnings(context, mail, mail.reading.risks)}


fraud = Feature("fraud", after_sort=screen, after_read=screen_the_reading)
