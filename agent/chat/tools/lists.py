"""A long list is given a page at a time, and the answer keeps the call for the next page."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from agent.chat.turn import Call, ToolResult

T = TypeVar("T")


def page_of(
    call: Call, heading: str, items: Sequence[T], size: int, line: Callable[[T], str], mail_id: Callable[[T], str]
) -> ToolResult:
    shown, left = items[call.skip : call.skip + size], len(items) - call.skip - size
    if not shown:
        return ToolResult(text="That is the end of the list.")
    lines = [f"{call.skip + 1} to {call.skip + len(shown)} of {len(items)}:" if call.skip else heading]
    lines += [f"• {line(item)}" for item in shown]
    result = ToolResult(text="\n".join(lines), details={"mails": list(filter(None, map(mail_id, shown)))})
    if left > 0:
        result.text += f"\n… and {left} more. Say “more” to go on."
        result.details["more"] = call.model_copy(update={"skip": call.skip + size}).model_dump(mode="json")
    return result
