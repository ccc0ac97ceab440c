"""What the five notebooks share: a Steward that touches nothing real, and plain dicts in and out of its engine."""

import os
from datetime import UTC, datetime
from typing import Any

from IPython.display import Markdown, display
from langchain_core.language_models import BaseChatModel
from langgraph.graph.state import CompiledStateGraph

from agent import Assistant, Settings
from agent.mail.case import Case, Step
from agent.mail.decisions import Decision
from agent.mail.learning.correction import Correction
from agent.mail.message import Email, Mail
from agent.mail.reading.files import read_mails
from agent.mail.triage.excerpts import mail_vector
from agent.models.embedder import pack

OWNER = "Kim Lee <kim@example.com>"
EMBEDDER_FOLDER = os.environ.get("STEWARD_EMBEDDER_FOLDER", "")  # for a room with no network
NOW = datetime(2030, 5, 14, 9, tzinfo=UTC)  # a Tuesday, so that "Thursday" means the same day in every class


def start(llm: BaseChatModel | None = None, **parts: Any) -> Assistant:
    """A new Steward in memory. It ignores your settings and `.env`, so it cannot reach your real mail."""
    defaults = dict(Settings.model_construct(owner=OWNER, timezone="UTC", embedder_folder=EMBEDDER_FOLDER))
    return Assistant(Settings(**defaults), now=lambda: NOW, chat_model=llm, **parts)


def letter(author: str, subject: str, text: str) -> dict[str, str]:
    return {"author": author, "to": OWNER, "subject": subject, "email_thread": text}


def as_mail(steward: Assistant, fields: dict[str, str]) -> Mail:
    """A dict as the engine wants it: parsed, and with its embedding."""
    email = next(read_mails(fields, zone=steward.context.settings.zone))
    assert isinstance(email, Email), email
    return Mail(**dict(email), received_at=NOW, vector=pack(mail_vector(email, steward.context.embed)))


def next_step(steward: Assistant, fields: dict[str, str], history: list[dict[str, Any]]) -> dict[str, Any]:
    """The engine's next tool call. `history` has the earlier calls, each with the owner's feedback."""
    context, mail = steward.context, as_mail(steward, fields).model_copy(update={"classification": "respond"})
    mail = mail.model_copy(update={"reading": context.engine.read_mail(context, mail)})
    steps: list[Step] = []
    for number, call in enumerate(history):
        step = Step(str(number), call["action"], call["args"], {"feedback": call["feedback"]})
        feedback = context.engine.read_feedback(Case(context, mail, steps=list(steps)), step)
        step.result["understood"] = feedback.model_dump(mode="json")
        steps.append(step)
    tool = context.engine.next_step(Case(context, mail, steps=steps))
    return {"action": tool.name, "args": tool.args}


def read_edit(steward: Assistant, fields: dict[str, str], before: str, after: str) -> list[str]:
    """What the engine learns from an edit to a reply, as sentences."""
    mail, context = as_mail(steward, fields), steward.context
    proposed = {"to": mail.author, "subject": mail.subject, "content": before}
    edit = Decision(
        mail_id=mail.id,
        at=NOW,
        action="write_email",
        answer="edit",
        proposed=proposed,
        final=proposed | {"content": after},
    )
    return [proposal.text for proposal in context.engine.read_edit(context, Correction(edit, mail, [], [])).add]


def draw(graph: CompiledStateGraph) -> None:
    """Jupyter draws Mermaid by itself, so this needs no network."""
    display(Markdown(f"```mermaid\n{graph.get_graph().draw_mermaid()}\n```"))
