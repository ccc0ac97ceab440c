"""A tool of your own. It gets an approval card, checked edits, a trace and crash safety."""

from agent import Action, Assistant
from agent.mail.message import Mail


def create_ticket(title: str, priority: int = 3) -> str:
    """Open a ticket for a fault that someone reports. Priority 1 is the most urgent."""
    print(f"Ticket opened: {title} (priority {priority})")
    return "Ticket T-1 is open."


def suggest(mail: Mail) -> dict | None:
    """A language model goes by the docstring above. The built-in engine asks this function."""
    return {"title": mail.subject} if "[alert]" in mail.subject.lower() else None


tools = [Action(create_ticket, suggest=suggest)]  # STEWARD_PLUGINS=ticket_tool.py steward

if __name__ == "__main__":
    with Assistant(tools=tools) as assistant:
        text = "The disk on db-2 is 98% full."
        assistant.receive({"author": "monitor@ops.example", "subject": "[ALERT] Disk full", "email_thread": text})
        [approval] = assistant.pending()
        print("Waiting for you:", approval.action, approval.args)
        assistant.decide(approval.id, {"type": "edit", "args": {"args": {"priority": 1}}})
