"""Chat's own tools. Other features add theirs."""

from pydantic import ValidationError

from agent.chat.tools.errands import write_email
from agent.chat.tools.inbox import read_inbox, search_mail
from agent.chat.tools.memory import get_past_picks, get_preferences, get_recent_messages, search_memory
from agent.chat.turn import Call, ChatTool, ToolResult, Turn, chat_tools, previous_details


def show_more(turn: Turn, _: Call) -> ToolResult:
    """The next part of the list in your last answer."""
    try:
        call = Call.model_validate(previous_details(turn.history).get("more"))
    except ValidationError:
        call = None
    tool = call and chat_tools(turn.context).get(call.tool)
    if not (call and tool) or tool.acts or tool.run is show_more:
        return ToolResult(text="There is no more of that.", is_empty=True)
    result = tool.run(turn, call)
    return result.model_copy(update={"final": True, "details": result.details | {"repeats": True}})


TOOLS = (
    ChatTool(search_memory, "Searching memory"),
    ChatTool(get_recent_messages, "Reading recent messages"),
    ChatTool(get_preferences, "Reading your preferences"),
    ChatTool(get_past_picks, "Reading earlier recommendations"),
    ChatTool(search_mail, "Searching your mail", shows_mail=True),
    ChatTool(read_inbox, "Reading the inbox", shows_mail=True),
    ChatTool(show_more, "Reading on", shows_mail=True),
    ChatTool(write_email, "Drafting a mail", acts=True),
)
