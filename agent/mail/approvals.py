"""Asking the owner and reading the answer, in the shapes that LangChain's Agent Inbox uses."""

import re
from typing import Any

from pydantic import ValidationError

from agent.errors import InputError, explain
from agent.mail.case import Case
from agent.mail.decisions import Decision
from agent.mail.tools.tool import Tool

MAX_FEEDBACK = 4000
_CONFIG = {"allow_accept": "accept", "allow_edit": "edit", "allow_respond": "response", "allow_ignore": "ignore"}


def request_for(case: Case, call: Tool, problem: str = "") -> list[dict[str, Any]]:
    """The value of the interrupt."""
    mail = case.mail
    shown = "\n".join(
        filter(None, [problem, f"From: {mail.author}", f"Subject: {mail.subject}\n", mail.new_text[:2000]])
    )
    # The description is drawn as Markdown, so the mail goes in a fence that it cannot close.
    fence = "```" + max(re.findall("`+", shown), key=len, default="")
    return [
        {
            "action_request": {"action": call.name, "args": call.args},
            "config": {flag: answer in call.answers for flag, answer in _CONFIG.items()},
            "description": f"**{call.label}**\n\n{fence}\n{shown}\n{fence}",
        }
    ]


def read_answer(case: Case, call: Tool, approval_id: str, answer: Any, just_once: bool = False) -> Decision:
    """The decision that an answer stands for. Raises InputError, saying why, if it cannot be used."""
    kind = answer.get("type") if isinstance(answer, dict) else None
    if kind not in call.answers:
        raise InputError(f"The answer to {call.name} must have one of these types: {', '.join(call.answers)}.")
    final = _approved(case, call, answer) if kind in ("accept", "edit") else None
    return Decision(
        id=approval_id,
        mail_id=case.mail.id,
        at=case.now,
        action=call.name,
        answer="accept" if final == call else kind,
        proposed=call.args,
        final=final.args if final is not None else {},
        feedback=_feedback(answer.get("args")) if kind == "response" else "",
        just_once=just_once,
    )


def _approved(case: Case, call: Tool, answer: dict[str, Any]) -> Tool:
    try:
        if answer["type"] == "edit":
            changes = answer["args"].get("args") if isinstance(answer.get("args"), dict) else None
            if not isinstance(changes, dict):
                raise ValueError('An edit has the form {"type": "edit", "args": {"args": {...}}}.')
            call = call.edited(case, changes)
        call.verify(case)
    except ValueError as error:
        raise InputError(explain(error) if isinstance(error, ValidationError) else str(error)) from None
    return call


def _feedback(text: Any) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError("Write what Steward should say or change.")
    if len(text) > MAX_FEEDBACK:
        raise InputError(f"Keep it under {MAX_FEEDBACK:,} characters. For a longer text, edit the reply itself.")
    return text.strip()
