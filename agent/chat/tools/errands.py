"""The tools that prepare a mail or an invitation. Each ends on the Approvals page, and sends nothing itself."""

from collections.abc import Callable
from email.utils import parseaddr

from agent.addresses import in_ascii
from agent.chat.turn import Call, ToolResult, Turn, previous_details
from agent.mail.archive.people import people_called
from agent.mail.case import Case
from agent.mail.errands import mail_writer, new_errand, start_errand
from agent.mail.message import Email, Mail
from agent.storage.records import new_id

MAX_PEOPLE = 10


def write_email(turn: Turn, call: Call) -> ToolResult:
    """Draft a new mail. Give `people`, and in `query` all that it is to say."""

    def draft(people: list[str]) -> ToolResult:
        context = turn.context
        errand = new_errand(context, request_words(turn, call), people)
        mail = mail_writer(context).write_mail(Case(context, errand), call.query)
        title = mail.subject if turn.reading.form else ""
        return ready(start_errand(context, errand.text, mail, people, title=title), f"A mail to {in_words(people)}")

    return with_people(turn, call, draft)


def ready(errand: Mail, what: str) -> ToolResult:
    text = f"{what} is ready on the Approvals page. Nothing happens until you approve it."
    return ToolResult(text=text, details={"errand": errand.id}, final=True)


def with_people(turn: Turn, call: Call, act: Callable[[list[str]], ToolResult]) -> ToolResult:
    """Find an address for each person and call `act` with them, or ask the owner about one that is missing.

    An address must come from the owner's own words or from their mail, and never from an engine's guess.
    """
    if not 0 < len(call.people) <= MAX_PEOPLE:
        return unfinished(turn, call, f"Who is it for? Give me the names or addresses of at most {MAX_PEOPLE} people.")
    typed = " ".join(str(message.text) for message in turn.history if message.type == "human").lower()
    people = []
    for place, name in enumerate(call.people):
        found = people_called(turn.context, name) or [name] * bool(in_ascii(name) and name.lower() in typed)
        if not found:
            return unfinished(turn, call, f"I found no address for “{name[:80]}” in your mail. What is it?", place)
        if len(found) > 1:
            listed = "\n".join(f"• {in_words([person])}" for person in found[:8])
            return unfinished(turn, call, f"Which “{name[:80]}” do you mean? Give me the address.\n{listed}", place)
        people += found
    return act(list(dict.fromkeys(people)))


def unfinished(turn: Turn, call: Call, question: str, person: int | None = None) -> ToolResult:
    """Ask for what is missing. The call is saved with the question, so that the owner need not repeat the rest."""
    details = {
        "unfinished": {"call": call.model_dump(mode="json"), "person": person},
        "words": request_words(turn, call),
    }
    return ToolResult(text=question, details=turn.form_again or details, final=True)


def request_words(turn: Turn, call: Call) -> str:
    """The owner's message. If it completes an unfinished request, the earlier words come before it."""
    match previous_details(turn.history):
        case {"unfinished": {"call": {"tool": call.tool, "query": call.query}}, "words": str(earlier)}:
            return f"{earlier}\n{turn.text}"
    return turn.words


def in_words(people: list[str]) -> str:
    named = [(Email(author=person).sender_name[:60], parseaddr(person)[1]) for person in people]
    return ", ".join(address if name == address else f"{name} ({address})" for name, address in named)


def use_plugin(turn: Turn, call: Call) -> ToolResult:
    context = turn.context
    tool = context.tools[call.tool].of(call.args)
    if not tool.answers:
        return ToolResult(text=tool.invoke(context, new_id()))
    return ready(start_errand(context, turn.text, tool), f"“{tool.label}”")
