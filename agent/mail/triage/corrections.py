"""A correction of a mail's class is a preference that keeps the mail it was made on."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from agent.mail.message import Mail
from agent.mail.triage.sorting import excerpt
from agent.memory.preferences import Preference, Proposal
from agent.memory.rules import Classification, Rule

if TYPE_CHECKING:
    from agent.context import Context

WORDING = {"respond": "Draft a reply to", "notify": "Tell me about", "ignore": "Ignore"}


def class_preference(context: "Context", mail: Mail, classification: Classification) -> Proposal:
    """It takes the place of the sender's latest correction on similar mail."""
    held = [it for it in oldest_first(context.preferences.current("triage")) if it.scope == mail.sender and it.example]
    earlier = [it for it in held if context.engine.similar_mails(it, [mail])]
    subject = excerpt(mail.subject or mail.new_text, 80)
    return Proposal(
        topic="triage",
        text=f"{WORDING[classification]} mail like {subject} from {mail.sender_name[:80]}.",
        scope=mail.sender,
        rule=Rule(name="classification", value=classification),
        example=mail.vector,
        replaces=earlier[-1].id if earlier else "",
    )


def mails_to_move(context: "Context", preference: Preference, mails: Iterable[Mail]) -> list[Mail]:
    """The mail already sorted that this correction would move."""
    if not (preference.rule and preference.example) or preference.retired:
        return []
    elsewhere = [mail for mail in mails if mail.vector and mail.classification not in (None, preference.rule.value)]
    return context.engine.similar_mails(preference, elsewhere)


def oldest_first(preferences: Iterable[Preference]) -> list[Preference]:
    return sorted(preferences, key=lambda p: p.history[-1].at.timestamp() if p.history else 0)
