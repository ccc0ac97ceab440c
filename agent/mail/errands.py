"""An action that the owner asked for, and that answers no mail.

It is kept as a note from the owner to themselves, so that it is approved, traced and recovered as any mail is.
"""

from textwrap import shorten
from typing import TYPE_CHECKING

from agent.engines import Reading
from agent.mail.message import Mail
from agent.mail.tools.tool import Tool
from agent.models.embedder import pack

if TYPE_CHECKING:
    from agent.context import Context


def start_errand(context: "Context", words: str, call: Tool) -> Mail:
    """The errand is left working. `MailRunner.advance` takes it to its approval."""
    reading = Reading(classification="respond", reason="You asked for this in Chat.")
    errand = Mail(
        author=context.settings.owner,
        subject=shorten(words, 80, placeholder="…"),
        text=words,
        new_text=words,
        origin="chat",
        received_at=context.now(),
        classification=reading.classification,
        reason=reading.reason,
        reading=reading,
        vector=pack(context.embed(words)),
        opening={"name": call.name, "args": call.args},
    )
    return context.mails.put(errand)
