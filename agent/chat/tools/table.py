"""Every chat tool. To add one, write its function and give it a line here; its docstring is what a model reads."""

from collections.abc import Callable

from agent.chat.tools.free_time import get_free_time
from agent.chat.tools.inbox import read_inbox
from agent.chat.tools.memory import get_past_picks, get_preferences, get_recent_messages, search_memory
from agent.chat.tools.restaurants import find_restaurants
from agent.chat.turn import Call, ToolResult, Turn

# The name, the function, and what the page says while it runs.
TOOLS: dict[str, tuple[Callable[[Turn, Call], ToolResult], str]] = {
    "search_memory": (search_memory, "Searching memory"),
    "get_recent_messages": (get_recent_messages, "Reading recent messages"),
    "get_preferences": (get_preferences, "Reading your preferences"),
    "read_inbox": (read_inbox, "Reading the inbox"),
    "get_free_time": (get_free_time, "Checking your calendar"),
    "get_past_picks": (get_past_picks, "Reading earlier recommendations"),
    "find_restaurants": (find_restaurants, "Looking for a place to eat"),
}
