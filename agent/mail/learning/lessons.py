"""What each answer to each action teaches, and how a lesson is applied and undone."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Protocol

from agent.errors import InputError, describe
from agent.mail.decisions import Decision
from agent.mail.learning.learner import Change, Learner, Lesson, NotApplied, Retire
from agent.mail.message import Mail
from agent.mail.triage.corrections import correction
from agent.memory.answers import Answers
from agent.memory.preferences import Origin, Preferences
from agent.memory.rules import Classification
from agent.storage import Storage
from agent.storage.records import Table

ANSWER_KEPT = "Your answer will be offered again when a similar question comes."


class LearningContext(Protocol):
    @property
    def storage(self) -> Storage: ...
    @property
    def preferences(self) -> Preferences: ...
    @property
    def answers(self) -> Answers: ...
    @property
    def mails(self) -> Table[Mail]: ...
    @property
    def decisions(self) -> Table[Decision]: ...
    @property
    def learner(self) -> Learner: ...


Teacher = Callable[[LearningContext, Lesson], Iterable[Change]]


def _ask_the_learner(context: LearningContext, lesson: Lesson) -> Iterable[Change]:
    return context.learner.changes(lesson)


def _keep_the_answer(context: LearningContext, lesson: Lesson) -> Iterable[Change]:
    decision = lesson.decision
    context.answers.keep(decision.id, decision.proposed.get("content", ""), decision.feedback)
    return []


def _sort_like_mail_as(classification: Classification) -> Teacher:
    return lambda context, lesson: [correction(lesson.mail, classification, context.preferences)]


def _follow_the_move(context: LearningContext, lesson: Lesson) -> Iterable[Change]:
    return _sort_like_mail_as(lesson.decision.moved_to or "notify")(context, lesson)


def _step_down(context: LearningContext, lesson: Lesson) -> Iterable[Change]:
    """Only as far as notify, since burying a mail is the worst mistake."""
    was_invited = any(
        (d.mail_id, d.action) == (lesson.mail.id, "schedule_meeting") and d.answer in ("accept", "edit")
        for d in lesson.earlier
    )
    # Whoever sends the invitation and skips its covering reply did want the mail answered.
    return [] if was_invited else _sort_like_mail_as("notify")(context, lesson)


# A pair that is not here, such as any "accept", teaches nothing.
LESSONS: dict[tuple[str, str], tuple[str, Teacher]] = {
    ("write_email", "edit"): ("You edited a reply", _ask_the_learner),
    ("write_email", "response"): ("Your feedback on a reply", _ask_the_learner),
    ("write_email", "ignore"): ("You ignored a draft", _step_down),
    ("schedule_meeting", "edit"): ("You edited an invitation", _ask_the_learner),
    ("schedule_meeting", "response"): ("Your feedback on an invitation", _ask_the_learner),
    ("schedule_meeting", "ignore"): ("You ignored an invitation", _step_down),
    ("Question", "response"): ("You answered a question", _keep_the_answer),
    ("Question", "ignore"): ("You ignored a question", _step_down),
    ("notify", "response"): ("You answered a notification", _sort_like_mail_as("respond")),
    ("notify", "ignore"): ("You ignored a notification", _sort_like_mail_as("ignore")),
    ("move", "move"): ("You moved a mail", _follow_the_move),
}


def teaches(decision: Decision) -> bool:
    return not decision.just_once and (decision.action, decision.answer) in LESSONS


def learn(context: LearningContext, decision_id: str) -> None:
    """Apply a decision's lesson and record the outcome on it. Call it again to retry one that failed."""
    with context.storage.lock(f"lesson-{decision_id}"):
        decision = context.decisions.get(decision_id)
        if not decision or not teaches(decision) or decision.lesson in ("learned", "undone"):
            return
        not_applied, error = "", ""
        try:
            not_applied = _apply(context, decision)
        except Exception as failure:  # the approved action stands, whatever went wrong here
            error = describe(failure)
        learned = _what_changed(context, decision_id)
        state = "failed" if error else "learned" if learned or not_applied else "none"
        with context.decisions.locked():
            if context.decisions.get(decision_id):  # its mail may have been removed meanwhile
                context.decisions.update(
                    decision_id, lesson=state, learned=learned, not_applied=not_applied, error=error
                )


def undo(context: LearningContext, decision_id: str) -> None:
    """Put memory back as it would be without this lesson. What was sent stays sent."""
    with context.storage.lock(f"lesson-{decision_id}"):
        if not context.decisions.get(decision_id):
            raise InputError("That decision is no longer in the history. Delete its preference on the Memory page.")
        context.preferences.undo(decision_id)
        if context.answers.table.get(decision_id):
            context.answers.table.delete(decision_id)
        context.decisions.update(decision_id, lesson="undone", error="")


def _apply(context: LearningContext, decision: Decision) -> str:
    """Returns the feedback that could not be acted on."""
    mail, preferences = context.mails.get(decision.mail_id), context.preferences
    if not mail:
        raise InputError("The mail behind this decision is gone, so nothing can be learned from it.")
    summary, teacher = LESSONS[decision.action, decision.answer]
    origin = Origin(summary=summary, lesson_id=decision.id, mail_id=mail.id)
    earlier = list(takewhile(lambda other: other.id != decision.id, context.decisions.all()))
    known = [p for p in preferences.current("response", "calendar") if p.covers(mail.sender)]
    not_applied = ""
    for change in teacher(context, Lesson(decision, mail, earlier, known)):
        match change:
            case Retire(preference_id):
                preferences.retire(preference_id, origin)
            case NotApplied(words):
                not_applied = words
            case proposal:
                preferences.learn(proposal, origin)
    return not_applied


def _what_changed(context: LearningContext, decision_id: str) -> list[str]:
    revisions = [revision for _, revision in context.preferences.changed_by(decision_id)]
    texts = [r.text for r in revisions if not r.retired] or [f"No longer: {r.text}" for r in revisions]
    return [ANSWER_KEPT] if context.answers.table.get(decision_id) else texts
