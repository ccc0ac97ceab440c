"""The Inbox lists and counts ids, and reads only the mails on the page that is open."""

from agent.assistant import Assistant
from agent.ui.shell.session import until_changed


def listed(assistant: Assistant, **fields: str) -> list[str]:
    """The ids of the mails with these values, newest first, without errands."""
    mails = assistant.context.mails

    def find() -> list[str]:
        errands = {*mails.ids(origin="chat"), *(it.id for it in mails.where(origin="sample") if it.is_errand)}
        return [id for id in reversed(mails.ids(**fields)) if id not in errands]

    return until_changed(assistant.context, f"listed-{fields}", find)
