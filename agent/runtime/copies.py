"""Finds what other mail and the chat have taken from mail that is being deleted, and erases it."""

import json
import re
from collections.abc import Callable
from typing import Any

from agent.mail.archive.history import history_table
from agent.mail.context import MailContext
from agent.mail.message import Email, Mail
from agent.memory.conversation import Entry
from agent.memory.words import as_phrase, stems
from agent.runtime.forgetting import DISTINCTIVE, forget_entries
from agent.runtime.traces import Run
from agent.runtime.turns import WINDOW
from agent.storage.records import Table, new_id

ID = re.compile(r"\b[0-9a-f]{16}(?:-\w+)*")


def erase_from_chat(context: MailContext, ids: list[str]) -> None:
    """Erase the chat answers and traces that used these mails. What the owner typed stays."""
    runs, draws_on_them = context.storage.table("runs", Run), _mention_test(context, ids)
    entries, gone = context.conversation.table.all(), dict[int, Entry]()
    for place, entry in enumerate(entries):
        if entry.role != "assistant":
            continue
        in_view = [
            it for at, it in gone.items() if place - at <= WINDOW and it.conversation_id == entry.conversation_id
        ]
        if draws_on_them(f"{entry.content} {json.dumps(entry.details)}") or _repeats(entry, in_view):
            gone[place] = entry
    forget_entries(context, [it.id for it in gone.values()])
    for run in runs.scan(kind="chat"):
        if draws_on_them(" ".join(f"{step.change} {step.notes}" for step in run.steps)):
            runs.delete(run.id)


def erase_from_other_mail(context: MailContext, ids: set[str]) -> None:
    """A mail that took over one of these, or found a passage in one, loses its trace and its checkpoints.

    If it still waits, it is left as working, to be planned afresh.
    """
    runs = context.storage.table("runs", Run)
    quoting = {run.mail_id for run in runs.scan(kind="mail") if _names(ids, " ".join(it.change for it in run.steps))}
    for mail in context.mails.scan():
        is_heir = not ids.isdisjoint(mail.takes_over)
        has_passage = mail.id in quoting or (mail.approval and _names(ids, json.dumps(mail.approval.details)))
        if mail.id not in ids and (is_heir or has_passage):
            with context.storage.lock(f"mail-{mail.id}"):
                for run in {mail.run, *runs.ids(mail_id=mail.id)}:
                    context.storage.saver.delete_thread(run)
                runs.delete_all(runs.ids(mail_id=mail.id))
                _start_afresh(context, context.mails.get(mail.id) or mail, ids)


def _start_afresh(context: MailContext, mail: Mail, gone: set[str]) -> None:
    fields: dict[str, Any] = {} if mail.status == "done" else {"status": "working", "outcome": "", "run": new_id()}
    if not gone.isdisjoint(mail.takes_over):
        fields |= {"reading": None, "takes_over": [id for id in mail.takes_over if id not in gone]}
        for decision_id in context.decisions.ids(mail_id=mail.id, action="Question"):  # it quotes both mails
            context.decisions.update(decision_id, proposed={})
    context.end_run(mail.id, **fields)


def _repeats(entry: Entry, earlier: list[Entry]) -> bool:
    """A model sees its last answers, and can repeat one without looking at the mail again."""
    words = set(stems(entry.content))
    shared = words.intersection(stem for it in earlier for stem in stems(it.content))
    return 2 * len(shared) > len(words) or any(len(it) > 2 and not it.isalpha() for it in shared)


def _names(ids: set[str], text: str) -> bool:
    return not ids.isdisjoint(ID.findall(text))


def _mention_test(context: MailContext, ids: list[str]) -> Callable[[str], bool]:
    """Whether a text names one of these mails: by its id, or by its sender and subject if those are distinctive."""
    tables: list[Table[Any]] = [context.mails, history_table(context.storage)]
    mails: list[Email] = [mail for table in tables for mail in table.scan(ids)]
    known = set(ids)
    labels = {(_start(it.sender_name), _start(it.subject or "(no subject)")) for it in mails}
    labels = {
        pair for pair in labels if all(map(str.strip, pair)) and len("".join(pair).replace(" ", "")) >= DISTINCTIVE
    }

    def names_one(text: str) -> bool:
        words = as_phrase(text.replace("\\n", " "))
        return _names(known, text) or any(name in words and subject in words for name, subject in labels)

    return names_one


def _start(text: str) -> str:
    """Lists cut a name or a subject short, so only its first words are compared."""
    return as_phrase(text[:40]).rstrip() if len(text) > 40 else as_phrase(text)
