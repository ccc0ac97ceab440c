"""An action that the owner asked for, and that answers no mail.

It is kept as a note from the owner to themselves, so that it is approved, traced and recovered as any mail is.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from textwrap import shorten
from typing import TYPE_CHECKING

from agent.engines import Reading
from agent.mail import meeting
from agent.mail.case import Case
from agent.mail.message import Mail
from agent.mail.outgoing import parse_recipients
from agent.mail.reading.body import FORWARD_HEADING
from agent.mail.tools.check_calendar import CheckCalendar
from agent.mail.tools.owner import Done, Question
from agent.mail.tools.registry import tool_named
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail
from agent.models.embedder import pack
from agent.scheduling.requests import MeetingRequest
from agent.scheduling.wording import day_in_words

if TYPE_CHECKING:
    from agent.context import Context


def new_errand(context: "Context", words: str, to: Sequence[str] = (), request: MeetingRequest | None = None) -> Mail:
    reading = Reading(classification="respond", reason="You asked for this in Chat.", meeting=request)
    return Mail(
        author=context.settings.owner,
        to=list(to),
        subject=shorten(words, 80, placeholder="…"),
        text=words,
        new_text=words,
        origin="chat",
        received_at=context.now(),
        classification=reading.classification,
        reason=reading.reason,
        reading=reading,
        vector=pack(context.embed(words)),
    )


def start_errand(
    context: "Context",
    words: str,
    call: Tool,
    to: Sequence[str] = (),
    request: MeetingRequest | None = None,
    title: str = "",
) -> Mail:
    """The errand is left working. `MailRunner.advance` takes it to its approval.

    To book a meeting, open with a look at the calendar, and give its guests, the request and a title.
    """
    errand = new_errand(
        context, words, to or (parse_recipients(call.to) if isinstance(call, WriteEmail) else ()), request
    )
    fields = {"opening": {"name": call.name, "args": call.args}, "subject": title[:300] or errand.subject}
    return context.mails.put(errand.model_copy(update=fields))


def errand_step(case: Case) -> Tool | None:
    """An errand opens with the call that Chat chose, and goes on only while the owner asks for changes."""
    if not (opening := case.mail.opening):
        return None
    if not case.steps:
        return tool_named(case.context, opening["name"]).of(opening["args"])
    if opening["name"] == CheckCalendar.name:
        return _meeting_step(replace(case, mail=case.mail.addressed))
    if not case.steps[-1].feedback:
        return Done()
    return _revised_mail(case) if opening["name"] == WriteEmail.name else case.context.engine.use_tool(case) or Done()


def no_slot(request: MeetingRequest, offers: list[datetime], zone: tzinfo) -> str:
    """The question to the owner when the calendar gave no time to book."""
    why = request.doubt or ("That time has passed, or is not free." if request.wanted else "I need a day for it.")
    free = "; ".join(f"{day_in_words(it)} at {it:%H:%M}" for it in (offer.astimezone(zone) for offer in offers))
    return f"{why} {f'You are free on {free}. ' if free else ''}When shall it be?"


def _revised_mail(case: Case) -> WriteEmail:
    """In a forward, the engine sees and revises only the owner's note."""
    last = case.steps[-1].args
    _, heading, forwarded = last["content"].partition(FORWARD_HEADING)
    if not heading:
        return case.context.engine.write_mail(case, "")
    notes = [it.args | {"content": it.args["content"].partition(heading)[0].strip()} for it in case.steps]
    steps = [replace(it, result=it.result | {"args": note}) for it, note in zip(case.steps, notes, strict=True)]
    note = case.context.engine.write_mail(replace(case, steps=steps), "").content
    return WriteEmail.of(last | {"content": f"{note}\n\n{heading}{forwarded}"})


def _meeting_step(case: Case) -> Tool:
    if case.done(ScheduleMeeting.name) or not (request := meeting.open_request(case)):
        return Done()
    if check := CheckCalendar.suggest(case):
        return check
    if times := meeting.picked_offers(case):
        return Question(content=f"{len(times)} times are picked. An invitation takes one, so click the others again.")
    if not ScheduleMeeting.is_possible(case):
        return Question(content=no_slot(request, meeting.offers(case), case.context.settings.zone))
    invitation = ScheduleMeeting.invitation(case, case.mail.subject)
    return invitation.model_copy(update={"attendees": parse_recipients(invitation.attendees)})
