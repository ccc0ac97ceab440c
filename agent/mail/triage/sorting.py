"""Sorting one mail, and the verdicts that need no understanding of its text."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from agent.engines import Reading, Verdict
from agent.mail.message import Email, Mail
from agent.mail.triage.labels import labels_for
from agent.memory.preferences import Preference
from agent.memory.rules import Sorting, combine
from agent.models.embedder import Vector, pack

if TYPE_CHECKING:
    from agent.context import Context

EMBEDDED_CHARACTERS = 900  # a mail shows its kind early; signatures and small print come late
LINK_OR_RULE = re.compile(r"https?://\S+ | [-=_*~#]{3,}", re.VERBOSE)
OWN_MAIL = Verdict(classification="ignore", reason="You wrote this to someone else.")


def sort_mail(context: "Context", mail: Mail) -> dict[str, Any]:
    """The fields that sorting gives a mail."""
    mail = mail.model_copy(update={"vector": pack(mail_vector(mail, context.embed))})
    is_own = mail.sender == context.settings.owner_address and mail.sender not in " ".join(mail.to).lower()
    verdict = OWN_MAIL if is_own else context.engine.sort(context, mail)
    reading = verdict if isinstance(verdict, Reading) else None
    return {
        "classification": verdict.classification,
        "reason": verdict.reason,
        "reading": reading,
        "labels": labels_for(context, mail, reading.labels if reading else None),
        "vector": mail.vector,
    }


def verdict_on(context: "Context", email: Email) -> Verdict:
    """Sort a mail as `receive` would, without putting it in the inbox."""
    return Verdict.model_validate(sort_mail(context, Mail(**dict(email), received_at=context.now())))


def by_form(email: Email) -> Verdict | None:
    """The verdict on mail whose format says what it is."""
    if email.kind == "bounce":
        return Verdict(classification="notify", reason="A mail of yours could not be delivered.")
    if email.calendar:
        if "METHOD:REQUEST" in email.calendar.upper():
            return Verdict(classification="respond", reason="A calendar invitation that waits for your answer.")
        if any(f"METHOD:{method}" in email.calendar.upper() for method in ("CANCEL", "REPLY", "COUNTER")):
            return Verdict(classification="notify", reason="News of a calendar event.")
    return None


def by_sender_rule(held: Sequence[Preference], sender: str) -> Verdict | None:
    """The verdict of the owner's closest and latest word on this sender, if that is a rule for all their mail."""
    own = [preference for preference in held if preference.scope and preference.covers(sender)]
    latest = max(reversed(own), key=lambda it: (it.scope == sender, it.history[-1].at), default=None)
    if not (latest and latest.rule and latest.rule.always):
        return None
    classification = combine(Sorting, [latest.rule]).classification or "notify"
    return Verdict(classification=classification, reason=f"Your rule: {excerpt(latest.text, 200)}")


def gist(email: Email) -> str:
    """The subject and the start of the new text, without links."""
    text = f"{email.subject[:200]}\n{email.latest_text[: EMBEDDED_CHARACTERS * 5]}"
    return " ".join(LINK_OR_RULE.sub(" ", text).split())[:EMBEDDED_CHARACTERS]


def mail_vector(email: Email, embed: Callable[[str], Vector]) -> Vector:
    return embed(gist(email))


def excerpt(text: str, limit: int = 140) -> str:
    """Text on one line in quotation marks, for a reason or a preference."""
    line = " ".join(text.split())
    return f"“{line if len(line) <= limit else line[: limit - 1] + '…'}”"
