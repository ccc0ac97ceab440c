"""What the editors of an approval card share."""

from typing import Any

from agent.mail.message import Approval


def kept(approval: Approval, name: str) -> dict[str, Any]:
    """Widget options that keep an edit while the owner looks at another card or page."""
    return {"key": f"{name}-{approval.id}", "persist_state": "session"}
