"""The owner's manual edits to a proposal. They survive a reload, and carry over to the revised proposal."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from agent.engines import Feedback
from agent.mail import meeting
from agent.mail.case import Case, Step, changed_args
from agent.mail.message import Approval
from agent.mail.tools.tool import Tool
from agent.scheduling.requests import MeetingRequest, TimeChoice

if TYPE_CHECKING:
    from agent.context import Context

# These are not copied to the next proposal: the engine revises the text, and the calendar gives the time.
REVISED = ("content", "start", "duration_minutes", "location")


def saved_edits(approval: Approval) -> dict[str, Any]:
    """The arguments that the owner has changed on a card that still waits."""
    return approval.details.get("edits", {})


def save_edits(context: "Context", approval: Approval, args: dict[str, Any]) -> None:
    edits = changed_args(approval.args, args)
    with context.mails.locked():
        mail = context.mails.get(approval.mail_id)
        is_open = mail and mail.status == "waiting" and mail.approval and mail.approval.id == approval.id
        if is_open and edits != saved_edits(approval):
            edited = approval.model_copy(update={"details": approval.details | {"edits": edits}})
            context.mails.update(approval.mail_id, approval=edited)


def read_with_edits(case: Case, step: Step) -> Feedback:
    """Have the engine read the feedback in `step`, as a change to the meeting that the owner's edits describe."""
    if not (request := _edited_request(case, step)):
        return case.context.engine.read_feedback(case, step)
    edited = Step(step.id, step.tool, step.args, {"understood": {"meeting": request.model_dump(mode="json")}})
    feedback = case.context.engine.read_feedback(replace(case, steps=[*case.steps, edited]), step)
    return (
        feedback if feedback.meeting or feedback.declines_meeting else feedback.model_copy(update={"meeting": request})
    )


def with_edits(case: Case, call: Tool) -> Tool:
    """A new proposal with the recipients, title and so on that the owner gave the one before it."""
    kept: dict[str, Any] = {}
    for step in case.steps:
        if step.tool == call.name and (step.feedback or step.understood.meeting):
            kept |= {name: value for name, value in step.edits.items() if name not in REVISED}
            if step.understood.title:
                kept.pop("subject", None)
            if "attendees" in kept:
                kept["attendees"] = list(dict.fromkeys([*kept["attendees"], *step.understood.guests]))
    return call.model_copy(update=kept) if kept.keys() <= type(call).model_fields.keys() else call


def _edited_request(case: Case, step: Step) -> MeetingRequest | None:
    edits, request = step.edits, meeting.latest_request(case)
    if step.tool != meeting.SCHEDULE_MEETING or not request or edits.keys().isdisjoint(REVISED):
        return None
    said = MeetingRequest(minutes=edits.get("duration_minutes"), venue=edits.get("location", ""))
    if "start" in edits:
        said.wanted = [TimeChoice.at(meeting.local_time(case, edits["start"]))]
    return request.amended(said)
