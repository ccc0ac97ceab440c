"""One mail and the steps taken on it so far, as tools and planners see them."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Protocol, cast

from langchain_core.messages import AIMessage, AnyMessage, ToolCall, ToolMessage

from agent.engines.builtin.times.requests import MeetingRequest, find_times, revise
from agent.mail.decisions import Decision
from agent.mail.learning.feedback import Understood, read_feedback
from agent.mail.meetings import requested_meeting
from agent.mail.message import Mail
from agent.mail.outbox import Outbox
from agent.mail.writing.brief import Brief, Meeting
from agent.memory.answers import Answers
from agent.memory.rules import Group, MeetingHabits, Style
from agent.scheduling.agenda import Agenda
from agent.storage.records import Table

# Only a plain refusal: "don't book Thursday" changes the meeting, and does not decline it.
NO_MEETING = re.compile(
    r"""(?:^|[.,;!]\s*) (?:(?:please|politely|just)\ ){0,2}
    (?:decline|say\ no|turn\ \w+\ down|cancel|I\ can['’]?t\ make|(?:I\ )?(?:don['’]?t|do\ not)\ (?:want\ to\ )?
       (?:book|schedule|meet))
    (?:\ (?:it|this|them|her|him|anything|politely|(?:the|this|a)\ (?:meeting|invitation|call))){0,2}
    (?:$|[.,;!]|\ (?:and|because)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
REGRETS = "I'm afraid I can't make this meeting."


class Services(Protocol):
    """What tools may use of the runtime context."""

    __dataclass_fields__: ClassVar[dict[str, Any]]  # LangGraph's types want a context to be a dataclass

    @property
    def now(self) -> Callable[[], datetime]: ...
    @property
    def mails(self) -> Table[Mail]: ...
    @property
    def decisions(self) -> Table[Decision]: ...
    @property
    def agenda(self) -> Agenda: ...
    @property
    def outbox(self) -> Outbox: ...
    @property
    def answers(self) -> Answers: ...


@dataclass(frozen=True)
class Step:
    """A finished tool call."""

    tool: str
    args: dict[str, Any]
    result: dict[str, Any]

    @property
    def feedback(self) -> str:
        return self.result.get("feedback", "")

    @property
    def was_done(self) -> bool:
        return "outcome" in self.result

    @property
    def declines(self) -> bool:
        return self.tool == "schedule_meeting" and bool(NO_MEETING.search(self.feedback))


@dataclass(frozen=True)
class Case:
    context: Services
    mail: Mail
    run: str
    messages: Sequence[AnyMessage] = ()

    @cached_property
    def steps(self) -> list[Step]:
        calls = {call["id"]: call for m in self.messages if isinstance(m, AIMessage) for call in m.tool_calls}
        results = [(calls[m.tool_call_id], json.loads(m.text)) for m in self.messages if isinstance(m, ToolMessage)]
        return [Step(call["name"], result.pop("args", call["args"]), result) for call, result in results]

    def done(self, tool: str) -> Step | None:
        """The latest call of a tool that was carried out."""
        return next((step for step in reversed(self.steps) if step.tool == tool and step.was_done), None)

    @property
    def now(self) -> datetime:
        return self.context.now().astimezone(self.context.settings.zone)

    @cached_property
    def understood(self) -> list[Understood]:
        """The owner's feedback on drafts. It holds here at once, whether or not it has been learned yet."""
        steps = [step for step in self.steps if step.feedback and step.tool in ("write_email", "schedule_meeting")]
        return [read_feedback(it.feedback, it.tool) for it in steps if self.meeting_is_declined or not it.declines]

    @cached_property
    def habits(self) -> MeetingHabits:
        return self._preferred(MeetingHabits)

    @cached_property
    def meeting_is_declined(self) -> bool:
        """The owner's latest word holds, so naming a time takes a refusal back."""
        for step in reversed(self.steps):
            if self.names_a_time(step):
                return False
            if step.declines:
                return True
        return False

    def names_a_time(self, step: Step) -> bool:
        return bool(step.feedback and find_times(step.feedback, self.now, self.context.settings.zone).windows)

    @property
    def sent_at(self) -> datetime:
        return self.mail.date or self.mail.received_at.astimezone(self.context.settings.zone)

    @cached_property
    def meeting_request(self) -> MeetingRequest | None:
        """What the sender asked for, as changed by what the owner has said since."""
        if self.mail.kind == "invitation" or self.meeting_is_declined:
            return None
        zone, sent_at = self.context.settings.zone, self.sent_at
        request = requested_meeting(self.mail, sent_at, self.context.settings)
        for step in self.steps:
            if not request and step.args.get("when"):  # a language model saw a request that code did not
                request = find_times(step.args["when"], sent_at, zone)
            elif request and step.feedback:
                slot = self._local(step.args["start"]) if "start" in step.args else None
                request = revise(request, step.feedback, self.now, zone, slot, step.args.get("duration_minutes"))
        return request

    @property
    def availability(self) -> dict[str, Any]:
        step = self.done("check_calendar_availability")
        return step.result if step and not self.meeting_is_declined else {}

    @cached_property
    def brief(self) -> Brief:
        """Everything that a reply may say."""
        booked, free = self.done("schedule_meeting"), self.availability
        offers = [] if booked else free.get("offers", [])
        also_say = [sentence for understood in self.understood for sentence in understood.say]
        return Brief(
            email=self.mail,
            owner_name=self.context.settings.owner_name,
            now=self.now,
            style=self._preferred(Style),
            booked=self._meeting(booked.args) if booked else None,
            offers=[self._local(offer) for offer in offers],
            offer_minutes=free.get("minutes", 30),
            named_time=free["named_time"] if offers else "",
            owner_said=[
                (step.args.get("content", ""), step.feedback)
                for step in self.steps
                if step.feedback and step.tool in ("Question", "notify")
            ],
            also_say=also_say or ([REGRETS] if self.meeting_is_declined else []),
        )

    def _meeting(self, args: dict[str, Any]) -> Meeting:
        start, minutes = self._local(args["start"]), args["duration_minutes"]
        return Meeting(start=start, minutes=minutes, title=args["subject"], location=args["location"])

    def _local(self, moment: str) -> datetime:
        return datetime.fromisoformat(moment).astimezone(self.context.settings.zone)

    def _preferred(self, group: type[Group]) -> Group:
        just_said = [rule for understood in self.understood for rule in understood.rules]
        return self.context.preferences.typed(group, self.mail.sender, then=just_said)


def open_call(messages: Sequence[AnyMessage]) -> tuple[str, ToolCall]:
    """The id and content of the call that has no result yet."""
    [call] = cast(AIMessage, messages[-1]).tool_calls
    return str(call["id"]), call
