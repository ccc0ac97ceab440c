"""Trying each thing that Steward depends on, and saying how to mend what fails."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agent.context import Context
from agent.errors import describe
from agent.mail.mailbox import Mailbox
from agent.storage.workspace import open_storage


class Finding(NamedTuple):
    part: str
    works: bool
    text: str


class Ready(BaseModel):
    ready: Literal["yes"]


def _embedder(context: Context) -> str:
    context.embed("A short sentence.")
    return "The local model is loaded."


def _model(context: Context) -> str:
    if not context.model:
        return "None is set, so the built-in engine is in use."
    context.model.ask(Ready, "Answer in JSON.", 'Reply with {"ready": "yes"}.')
    return f"{context.model.name} answers in the shape that Steward asks for."


def _mailbox(context: Context) -> str:
    if not context.settings.has_mailbox:
        return f"None is connected. {context.outbox.check()}"
    return f"{Mailbox(context.storage, context.settings, context.now).check()} {context.outbox.check()}"


def _workspace(context: Context) -> str:
    if not context.settings.workspace:
        return "None is set, so everything is kept in memory until Steward stops."
    if "://" not in context.settings.workspace and not Path(context.settings.workspace).expanduser().exists():
        return "That folder is not there yet. Steward makes it at the first start."
    with closing(open_storage(context.settings.workspace)):
        return "It opens."


CHECKS: dict[str, Callable[[Context], str]] = {
    "Embedder": _embedder,
    "Language model": _model,
    "Mailbox": _mailbox,
    "Calendar": lambda context: context.agenda.check(),
    "Workspace": _workspace,
}


def examine(context: Context) -> list[Finding]:
    def finding(part: str) -> Finding:
        try:
            return Finding(part, True, CHECKS[part](context))
        except Exception as error:
            return Finding(part, False, describe(error))

    return [finding(part) for part in CHECKS]
