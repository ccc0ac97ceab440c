"""Moves the other mail to which a correction applies, and puts it back on Undo."""

from collections.abc import Iterable

from agent.mail.decisions import Decision
from agent.mail.learning.lessons import undo
from agent.mail.message import Mail
from agent.mail.triage.corrections import reason_from
from agent.memory.rules import Classification
from agent.runtime.mail_runner import MailRunner

PUT_BACK = "You undid the correction that had moved it."


def move_too(runner: MailRunner, decision_id: str, mails: Iterable[Mail], classification: Classification) -> None:
    """Move more mail as part of one correction, which notes where each mail was."""
    decisions = runner.context.decisions
    for mail in mails:
        with decisions.locked():
            if not (decision := decisions.get(decision_id)) or decision.lesson == "undone":
                return
            decisions.update(decision_id, also_moved={**decision.also_moved, mail.id: mail.classification})
        runner.restart(mail.id, classification=classification, reason="You moved it here, with a mail like it.")
        runner.advance(mail.id)


def undo_lesson(runner: MailRunner, decision_id: str) -> None:
    """Undo a lesson, and put back the mail that it moved. Mail that the owner has dealt with since then stays."""
    context = runner.context
    decision = context.decisions.get(decision_id)
    moved = _moved_by(runner, decision) if decision and decision.lesson != "undone" else {}
    undo(context, decision_id)
    dealt_with = {
        it.mail_id for it in context.decisions.where(mail_id=set(moved)) if decision and it.order > decision.order
    }
    for mail_id, classification in moved.items():
        if classification and mail_id not in dealt_with and context.mails.get(mail_id):
            runner.restart(mail_id, classification=classification, reason=PUT_BACK)
            runner.advance(mail_id)


def _moved_by(runner: MailRunner, decision: Decision) -> dict[str, Classification | None]:
    """The class that each mail would have without this correction.

    It covers mail that was moved by hand, and later mail that the correction sorted.
    """
    changed = [it for it, _ in runner.context.preferences.changed_by(decision.id) if it.example and not it.retired]
    reasons = set(map(reason_from, changed))
    moved: dict[str, Classification | None] = dict(decision.also_moved)
    moved.update((it.id, it.first_verdict) for it in runner.context.mails.where(reason=reasons))
    if decision.action == "move":
        moved[decision.mail_id] = decision.proposed.get("classification")
    return moved
