"""Every chat tool. To add one, write its function and give it a line here; its docstring is what a model reads."""

from collections.abc import Callable

from pydantic import ValidationError

from agent.chat.tools.errands import schedule_meeting, write_email
from agent.chat.tools.follow_ups import list_follow_ups, set_reminder
from agent.chat.tools.free_time import find_meetings, get_free_time
from agent.chat.tools.inbox import read_inbox, search_mail
from agent.chat.tools.memory import get_past_picks, get_preferences, get_recent_messages, search_memory
from agent.chat.tools.restaurants import find_restaurants
from agent.chat.turn import Call, ToolResult, Turn, previous_details

# These change something, so only the owner's own words may choose them, and never what a tool has found.
ACTING = ("write_email", "schedule_meeting", "set_reminder")


def show_more(turn: Turn, _: Call) -> ToolResult:
    """The next part of the list in your last answer."""
    try:
        call = Call.model_validate(previous_details(turn.history).get("more"))
    except ValidationError:
        call = None
    if not call or call.tool not in TOOLS or call.tool in (*ACTING, "show_more"):
        return ToolResult(text="There is no more of that.", is_empty=True)
    result = TOOLS[call.tool][0](turn, call)
    return result.model_copy(update={"final": True, "details": result.details | {"repeats": True}})


# The name, the function, and what the page says while it runs.
TOOLS: dict[str, tuple[Callable[[Turn, Call], ToolResult], str]] = {
    "search_memory": (search_memory, "Searching memory"),
    "get_recent_messages": (get_recent_messages, "Reading recent messages"),
    "get_preferences": (get_preferences, "Reading your preferences"),
    "search_mail": (search_mail, "Searching your mail"),
    "read_inbox": (read_inbox, "Reading the inbox"),
    "get_free_time": (get_free_time, "Checking your calendar"),
    "find_meetings": (find_meetings, "Checking your calendar"),
    "list_follow_ups": (list_follow_ups, "Reading your follow-ups"),
    "set_reminder": (set_reminder, "Setting a reminder"),
    "show_more": (show_more, "Reading on"),
    "write_email": (write_email, "Drafting a mail"),
    "schedule_meeting": (schedule_meeting, "Drafting an invitation"),
    "get_past_picks": (get_past_picks, "Reading earlier recommendations"),
    "find_restaurants": (find_restaurants, "Looking for a place to eat"),
}
