"""Looking for free time."""

from datetime import timedelta
from typing import Any, Self

from pydantic import Field

from agent.dining.sample_guide import TOWN
from agent.dining.venues import suggest_venues
from agent.engines.builtin.times.requests import find_times
from agent.mail.case import Case
from agent.mail.tools.tool import Tool
from agent.mail.writing.composer import meeting_title
from agent.scheduling.agenda import Event


class CheckCalendar(Tool):
    """Find free time, only if the sender asks to meet. `when` is the day, time and length they ask for, in English."""

    name = "check_calendar_availability"
    label = "Calendar"
    answers = ()

    when: str = Field(default="", max_length=300)

    @classmethod
    def suggest(cls, case: Case) -> Self | None:
        if not case.meeting_request or case.done("schedule_meeting"):
            return None
        if not case.done(cls.name):
            return cls()
        last = case.steps[-1]
        invitation_fell_through = last.tool == "schedule_meeting"
        return cls() if invitation_fell_through or case.names_a_time(last) else None

    @classmethod
    def from_model(cls, case: Case, fields: dict[str, Any]) -> Self:
        return cls(when=fields["when"][:300] or "any time")

    def run(self, case: Case, call_id: str) -> dict[str, Any]:
        context = case.context
        request = case.meeting_request or find_times(self.when, case.sent_at, context.settings.zone)
        with context.agenda.locked():  # held in the same breath, so that no other invitation takes the slot
            plan = context.agenda.plan(request, case.habits, ignoring=case.run)
            context.agenda.release(case.run)
            if plan.slot:
                end = plan.slot + timedelta(minutes=plan.minutes)
                context.agenda.hold(case.run, Event(start=plan.slot, end=end, title=meeting_title(case.mail)))
        needs_venue = plan.slot and request.meal in ("lunch", "dinner") and not request.venue
        venues = (
            suggest_venues(context, request.meal, TOWN if case.mail.origin == "sample" else "") if needs_venue else []
        )
        named = [] if request.doubt else request.windows
        is_ahead = any((window.start if window.exact else window.end) > case.now for window in named)
        return {
            "outcome": "Checked the calendar",
            **plan.model_dump(mode="json"),
            "named_time": "taken" if is_ahead else "passed" if named else "",  # matters only if there is no slot
            "venues": [place.model_dump(mode="json") for place in venues],
        }
