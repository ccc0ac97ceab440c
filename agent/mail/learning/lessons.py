"""What each answer to each action teaches, and how a lesson is applied and undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import TYPE_CHECKING

from agent.engines import Feedback, PreferenceChanges
from agent.errors import InputError, describe
from agent.mail.case import Case, Step
from agent.mail.decisions import Decision
from agent.mail.learning.correction import Correction
from agent.mail.learning.invitation_edits import habits_from_edit
from agent.mail.learning.wording import proposals_for
from agent.mail.triage.corrections import class_preference
from agent.memory.preferences import Origin
from agent.memory.rules import Classification

if TYPE_CHECKING:
    from agent.context import Context

ANSWER_KEPT = "Your answer will be offered again when a similar question comes."

# Each gives its changes a few at a time, so that those before a failure are kept.
Teacher = Callable[["Context", Correction], Iterator[PreferenceChanges]]


def _read_the_reply(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
    yield context.engine.read_edit(context, correction)


def _read_the_invitation(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
    yield PreferenceChanges(add=proposals_for(habits_from_edit(correction, context.settings), correction.known))
    proposed, final = correction.decision.proposed, correction.decision.final
    if final.get("subject", proposed["subject"]) != proposed["subject"]:
        yield context.engine.read_edit(context, correction)


def _follow_the_feedback(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
    """The graph has read the feedback already, unless that failed."""
    decision = correction.decision
    step = Step(decision.id, decision.action, decision.proposed, {"feedback": decision.feedback})
    if decision.changes:
        yield decision.changes
        return
    feedback = context.engine.read_feedback(Case(context, correction.mail), step)
    context.decisions.update(decision.id, not_applied=feedback.not_understood)
    yield feedback.lasting


def _keep_the_answer(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
    decision = correction.decision
    context.answers.keep(decision.id, decision.proposed.get("content", ""), decision.feedback)
    yield decision.changes or PreferenceChanges()


def _sort_like_mail_as(classification: Classification) -> Teacher:
    def teach(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
        yield PreferenceChanges(add=[class_preference(context, correction.mail, classification)])

    return teach


def _follow_the_move(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
    return _sort_like_mail_as(correction.decision.moved_to or "notify")(context, correction)


def _step_down(context: "Context", correction: Correction) -> Iterator[PreferenceChanges]:
    """Only as far as notify, since burying a mail is the worst mistake."""
    was_invited = any(
        (d.mail_id, d.action) == (correction.mail.id, "schedule_meeting") and d.answer in ("accept", "edit")
        for d in correction.earlier
    )
    # Whoever sends the invitation and skips its covering reply did want the mail answered.
    if not was_invited:
        yield from _sort_like_mail_as("notify")(context, correction)


# A pair that is not here, such as any "accept", teaches nothing.
LESSONS: dict[tuple[str, str], tuple[str, Teacher]] = {
    ("write_email", "edit"): ("You edited a reply", _read_the_reply),
    ("write_email", "response"): ("Your feedback on a reply", _follow_the_feedback),
    ("write_email", "ignore"): ("You ignored a draft", _step_down),
    ("schedule_meeting", "edit"): ("You edited an invitation", _read_the_invitation),
    ("schedule_meeting", "response"): ("Your feedback on an invitation", _follow_the_feedback),
    ("schedule_meeting", "ignore"): ("You ignored an invitation", _step_down),
    ("Question", "response"): ("You answered a question", _keep_the_answer),
    ("Question", "ignore"): ("You ignored a question", _step_down),
    ("notify", "response"): ("You answered a notification", _sort_like_mail_as("respond")),
    ("notify", "ignore"): ("You ignored a notification", _sort_like_mail_as("ignore")),
    ("move", "move"): ("You moved a mail", _follow_the_move),
}


def teaches(decision: Decision) -> bool:
    return not decision.just_once and (decision.action, decision.answer) in LESSONS


def record(context: "Context", decision: Decision) -> Decision:
    """Every decision is stored here. Its lesson is marked as still to be learned, so that it too survives a crash."""
    return context.decisions.put(decision.model_copy(update={"lesson": "pending"}) if teaches(decision) else decision)


@contextmanager
def keep_lesson(context: "Context", decision_id: str) -> Iterator[Callable[[Feedback], None]]:
    """Gives a function that hands the reading of feedback to its lesson. If the reading fails, so has the lesson."""
    decision = context.decisions.get(decision_id)
    is_open = decision and decision.lesson in ("pending", "failed")

    def learn_from(feedback: Feedback) -> None:
        if decision:
            context.decisions.update(decision_id, not_applied=feedback.not_understood)
        if is_open:
            context.decisions.update(decision_id, lesson="pending", changes=feedback.lasting)
            context.learn_later(decision_id)

    try:
        yield learn_from
    except Exception as error:
        if is_open:
            context.decisions.update(decision_id, lesson="failed", error=describe(error))
        raise


def learn(context: "Context", decision_id: str) -> None:
    """Apply a decision's lesson and record the outcome on it. Call it again to retry one that failed."""
    with context.storage.lock(f"lesson-{decision_id}"):
        decision = context.decisions.get(decision_id)
        if not decision or not teaches(decision) or decision.lesson in ("learned", "undone"):
            return
        error = ""
        try:
            _apply(context, decision)
        except Exception as failure:  # the approved action stands, whatever went wrong here
            error = describe(failure)
        learned = _what_changed(context, decision_id)
        with context.decisions.locked():
            if decision := context.decisions.get(decision_id):  # its mail may have been removed meanwhile
                state = "failed" if error else "learned" if learned or decision.not_applied else "none"
                changes = decision.changes if error else None  # no copy of a preference may outlive Forget
                context.decisions.update(decision_id, lesson=state, learned=learned, error=error, changes=changes)


def undo(context: "Context", decision_id: str) -> None:
    """Put memory back as it would be without this lesson. What was sent stays sent."""
    with context.storage.lock(f"lesson-{decision_id}"):
        if not context.decisions.get(decision_id):
            raise InputError("That decision is no longer in the history. Delete its preference on the Memory page.")
        context.preferences.undo(decision_id)
        if context.answers.table.get(decision_id):
            context.answers.table.delete(decision_id)
        context.decisions.update(decision_id, lesson="undone", error="")


def _apply(context: "Context", decision: Decision) -> None:
    mail, preferences = context.mails.get(decision.mail_id), context.preferences
    if not mail:
        raise InputError("The mail behind this decision is gone, so nothing can be learned from it.")
    summary, teacher = LESSONS[decision.action, decision.answer]
    origin = Origin(summary=summary, lesson_id=decision.id, mail_id=mail.id)
    earlier = list(takewhile(lambda other: other.id != decision.id, context.decisions.all()))
    known = [p for p in preferences.current("response", "calendar") if p.covers(mail.sender)]
    for changes in teacher(context, Correction(decision, mail, earlier, known)):
        for preference_id in changes.retire:
            preferences.retire(preference_id, origin)
        for proposal in changes.add:
            preferences.learn(proposal, origin)


def _what_changed(context: "Context", decision_id: str) -> list[str]:
    revisions = [revision for _, revision in context.preferences.changed_by(decision_id)]
    texts = [r.text for r in revisions if not r.retired] or [f"No longer: {r.text}" for r in revisions]
    return [ANSWER_KEPT] if context.answers.table.get(decision_id) else texts
