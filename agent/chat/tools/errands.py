"""The tools that prepare a mail or an invitation. Each ends on the Approvals page, and sends nothing itself."""

from collections.abc import Callable
from email.utils import parseaddr
from typing import Any

from agent.addresses import in_ascii
from agent.chat.turn import Call, ToolResult, Turn, previous_details
from agent.mail.case import Case
from agent.mail.errands import new_errand, no_slot, start_errand
from agent.mail.message import Email, Mail
from agent.mail.people import people_called
from agent.mail.tools.check_calendar import CheckCalendar
from agent.memory.rules import MeetingHabits
from agent.scheduling.requests import Hours, MeetingRequest
from agent.scheduling.wording import day_in_words

MAX_PEOPLE = 10


def write_email(turn: Turn, call: Call) -> ToolResult:
    """Draft a new mail. Give `people`, and in `query` all that it is to say."""

    def draft(people: list[str]) -> ToolResult:
        context = turn.context
        errand = new_errand(context, _words(turn, call), people)
        mail = context.engine.write_mail(Case(context, errand), call.query)
        title = mail.subject if turn.reading.form else ""
        return ready(start_errand(context, errand.text, mail, people, title=title), f"A mail to {_named(people)}")

    return _with_people(turn, call, draft)


def schedule_meeting(turn: Turn, call: Call) -> ToolResult:
    """Draft an invitation. Give `people`, the day and any time. `query` is a title."""

    def invite(people: list[str]) -> ToolResult:
        context, request, guest = turn.context, _request(turn, call), Email(author=people[0])
        plan = context.agenda.plan(request, context.preferences.typed(MeetingHabits, guest.sender))
        if not plan.slot:
            return _unfinished(turn, call, no_slot(request, plan.offers, context.settings.zone))
        names = [it.partition(" ")[0] for it in (guest.sender_name, context.settings.owner_name)]
        title = call.query or f"{call.meal.capitalize() or 'Meeting'}: {' and '.join(names)}"
        errand = start_errand(context, _words(turn, call), CheckCalendar(), people, request, title)
        start = plan.slot.astimezone(context.settings.zone)
        when = f"{day_in_words(start)} at {start:%H:%M}"
        return ready(errand, f"An invitation to {_named(people)}, for {plan.minutes} minutes on {when},")

    return _with_people(turn, call, invite)


def ready(errand: Mail, what: str) -> ToolResult:
    text = f"{what} is ready on the Approvals page. Nothing happens until you approve it."
    return ToolResult(text=text, details={"errand": errand.id}, final=True)


def _with_people(turn: Turn, call: Call, act: Callable[[list[str]], ToolResult]) -> ToolResult:
    """Find an address for each person and call `act` with them, or ask the owner about one that is missing.

    An address must come from the owner's own words or from their mail, and never from an engine's guess.
    """
    if not 0 < len(call.people) <= MAX_PEOPLE:
        return _unfinished(turn, call, f"Who is it for? Give me the names or addresses of at most {MAX_PEOPLE} people.")
    typed = " ".join(str(message.text) for message in turn.history if message.type == "human").lower()
    people = []
    for place, name in enumerate(call.people):
        found = people_called(turn.context, name) or [name] * bool(in_ascii(name) and name.lower() in typed)
        if not found:
            return _unfinished(turn, call, f"I found no address for “{name[:80]}” in your mail. What is it?", place)
        if len(found) > 1:
            listed = "\n".join(f"• {_named([person])}" for person in found[:8])
            return _unfinished(turn, call, f"Which “{name[:80]}” do you mean? Give me the address.\n{listed}", place)
        people += found
    return act(list(dict.fromkeys(people)))


def _unfinished(turn: Turn, call: Call, question: str, person: int | None = None) -> ToolResult:
    """Ask for what is missing. The call is saved with the question, so that the owner need not repeat the rest."""
    details = {"unfinished": {"call": call.model_dump(mode="json"), "person": person}, "words": _words(turn, call)}
    return ToolResult(text=question, details=turn.form_again or details, final=True)


def _request(turn: Turn, call: Call) -> MeetingRequest:
    """The meeting that the call asks for. A day, time or length that the owner named overrides their habits."""
    named = {
        "day": any(len(choice.days) == 1 for choice in call.times),
        "time": any(hours.exact for choice in call.times for hours in choice.hours),
        "length": call.minutes,
    }
    chose: Any = [name for name, is_named in named.items() if is_named]
    wanted = [it.model_copy(update={"hours": [h for h in it.hours if h != Hours()]}) for it in call.times]
    zone = turn.context.settings.timezone
    return MeetingRequest(wanted=wanted, minutes=call.minutes, meal=call.meal, zone=zone, owner_chose=chose)


def _words(turn: Turn, call: Call) -> str:
    """The owner's message. If it completes an unfinished request, the earlier words come before it."""
    match previous_details(turn.history):
        case {"unfinished": {"call": {"tool": call.tool, "query": call.query}}, "words": str(earlier)}:
            return f"{earlier}\n{turn.text}"
    return turn.words


def _named(people: list[str]) -> str:
    named = [(Email(author=person).sender_name[:60], parseaddr(person)[1]) for person in people]
    return ", ".join(address if name == address else f"{name} ({address})" for name, address in named)
