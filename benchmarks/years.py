"""What reopening a workspace and one `steward sync` cost after years of mail, against a tenth of that mail."""

import os
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from agent import Assistant, InputError, Settings
from agent.models.embedder import DIMENSIONS, pack
from agent.runtime.retention import drop_old_traces
from agent.runtime.traces import Run
from agent.scheduling.agenda import Booking
from agent.storage.backup import back_up
from agent.storage.records import new_id
from benchmarks.mails import as_mbox, mixed_mails
from benchmarks.measuring import Row, at_most, new_assistant
from tests.support.app import ROOT
from tests.support.dovecot import Account, run_dovecot
from tests.support.letters import letter
from tests.support.mail import ACCEPT, NOW, OWNER

SMALL, LARGE = 2_500, 25_000
A_DAY, REAL, TURNS = 20, 100, 3
REOPEN = """
import time
from agent import Assistant
start = time.perf_counter()
with Assistant() as assistant:
    assistant.wait(), assistant.pending()
print(time.perf_counter() - start)
"""
LAUNCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
NEW_MAIL = (
    "Could we meet tomorrow at 11am for 45 minutes?",
    "Could you send me the figures by Friday?",
    "For your information, the office is closed on Monday.",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def measure() -> list[Row]:
    """Each figure is the median of three new processes, with the two workspaces taken in turn."""
    finished, rows = _finished_mail()
    costs: dict[tuple[str, int], list[Cost]] = {}
    with finished, run_dovecot() as dovecot:
        accounts = {count: Account(dovecot) for count in (SMALL, LARGE)}
        for count in accounts:
            fill(finished, str(count), count)
        for turn in range(TURNS + 1):  # the first makes the indexes, once in a workspace's life
            for count, account in accounts.items():
                settings = {"workspace": count, "owner": OWNER, "timezone": "UTC", **account.settings}
                reopened = _run(["-c", REOPEN], settings)
                costs.setdefault(("Reopening", count), []).append(reopened._replace(seconds=float(reopened.printed)))
                _deliver(account, turn)
                costs.setdefault(("One sync", count), []).append(synced := _run(["-m", "agent", "sync"], settings))
                assert synced.printed.startswith(f"{len(NEW_MAIL)} new"), synced.printed
    for what in ("Reopening", "One sync"):
        for part, name, unit, limit in ((0, "time", "s", 2), (1, "memory", "MB", 1.5)):
            small, large = (median(float(cost[part]) for cost in costs[what, count][1:]) for count in (SMALL, LARGE))
            label = f"{what}, {name}: {large:.3g} {unit} at {LARGE:,} mails against {small:.3g} {unit} at {SMALL:,}"
            rows.append(at_most(label, large / small, limit))
    return [*rows, Row(f"The first reopening at {LARGE:,}", f"{costs['Reopening', LARGE][0].seconds:.1f} s")]


def fill(finished: Assistant, workspace: str, count: int) -> None:
    """Copies of really finished mails with their records, twenty a day up to now. Only the vectors are made up."""
    source, now, chance = finished.context, datetime.now(UTC), np.random.default_rng(1)
    bookings = source.storage.table("bookings", Booking)
    patterns = [
        (mail, source.decisions.where(mail_id=mail.id), source.outbox.table.where(mail_id=mail.id))
        for mail in source.mails.all()
    ]
    rows: dict[str, list] = {name: [] for name in ("mails", "decisions", "outbox", "bookings", "runs")}
    for number, (mail, decisions, sent) in enumerate(islice(cycle(patterns), count)):
        id, run, at = new_id(), new_id(), now - timedelta(days=1 + (count - number) / A_DAY)
        vector = chance.normal(size=DIMENSIONS)
        vector = (vector / np.linalg.norm(vector)).astype(np.float32)
        own = {"id": id, "run": run, "date": at, "received_at": at, "vector": pack(vector)}
        own |= {"message_id": f"<{number}@years.example>", "origin": "mailbox"}
        own["references"] = [f"<{number - 1}@years.example>"] if number % 3 else []
        rows["mails"].append(mail.model_copy(update=own))
        for name, records in (("decisions", decisions), ("outbox", sent)):
            for step, record in enumerate(records):
                changes = {"id": f"{run}-{step}", "mail_id": id, "at": at}
                changes |= {"message_id": f"{run}-{step}@years.example"} if name == "outbox" else {}
                rows[name].append(record.model_copy(update=changes))
        if booking := bookings.get(mail.run):
            event = booking.event.model_copy(update={"start": at, "end": at + timedelta(minutes=30)})
            rows["bookings"].append(booking.model_copy(update={"id": run, "event": event}))
        if now - at < timedelta(days=source.settings.keep_traces_days - 1):
            rows["runs"].append(Run(id=run, kind="mail", title=mail.subject, at=at, mail_id=id))
    with new_assistant(workspace=workspace) as target:
        target.wait()
        target.context.preferences.table.put_all(source.preferences.table.all())
        for name, records in rows.items():
            target.context.storage.table(name, type(records[0])).put_all(records)


def _finished_mail() -> tuple[Assistant, list[Row]]:
    """Real mail taken to its end, and the room that one takes before and after its trace is dropped."""
    moment = [NOW]
    assistant = Assistant(Settings(owner=OWNER, timezone="UTC", workspace="real"), now=lambda: moment[0])
    mails = mixed_mails(REAL)
    assistant.receive(as_mbox(mails))
    while pending := assistant.pending():
        for approval in pending:
            is_question = approval.action == "Question"
            try:
                assistant.decide(approval.id, {"type": "response", "args": "Yes."} if is_question else ACCEPT)
            except InputError:  # a time that it offers has been booked since
                assistant.decide(approval.id, {"type": "ignore"})
    assistant.correct(assistant.context.mails.ids(classification="ignore")[0], "notify")
    assistant.decide(assistant.pending()[0].id, ACCEPT)
    assistant.wait()
    back_up("real", Path("with.sqlite"))
    moment[0] += timedelta(days=365)
    drop_old_traces(assistant.context)
    back_up("real", Path("without.sqlite"))
    before, after = (Path(f"{name}.sqlite").stat().st_size / REAL / 1000 for name in ("with", "without"))
    what = f"Room for a finished {sum(map(len, mails)) / REAL / 1000:.1f} KB mail, with its trace and without"
    return assistant, [Row(what, f"{before:.1f} KB, {after:.1f} KB")]


def _deliver(account: Account, turn: int) -> None:
    now = datetime.now(UTC)
    for number, text in enumerate(NEW_MAIL):
        thread = {"References": f"<{30 * turn + number}@years.example>"} if number else {}
        account.add(letter(f"new-{turn}-{number}", text, To=OWNER, Date=format_datetime(now), **thread), now)


def _run(arguments: list[str], settings: dict[str, object]) -> Cost:
    """The time and peak memory of a new Python process. A small one starts it, since a child inherits the peak."""
    environment = {f"STEWARD_{name.upper()}": str(value) for name, value in settings.items()}
    start = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-c", LAUNCH, sys.executable, *arguments],
        env={**os.environ, **environment, "PYTHONPATH": str(ROOT)},
        text=True,
    )
    output, _, kilobytes = printed.strip().rpartition("\n")
    return Cost(time.perf_counter() - start, int(kilobytes) / 1024, output)
