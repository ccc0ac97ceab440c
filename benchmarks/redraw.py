"""Redrawing the Inbox and Approvals on a real server, with 2,000 mails against 20."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from agent.assistant import Assistant
from agent.errors import InputError
from agent.storage.workspace import save_as_workspace
from benchmarks.mails import MIX, as_mbox, mixed_mails
from benchmarks.measuring import Row, at_most, new_assistant, seconds
from benchmarks.tab import Tab
from tests.support.app import running_app
from tests.support.mail import ACCEPT

SMALL, LARGE = 20, 2000
REDRAWS = 60
LIMIT = 1.5


def measure() -> list[Row]:
    assistants = [new_assistant(), new_assistant()]
    for assistant, count in zip(assistants, (SMALL, LARGE), strict=True):
        assistant.receive(as_mbox(mixed_mails(count)))
    rows = [at_most(f"{page} redraw, {LARGE:,} mails against {SMALL}", r, LIMIT) for page, r in _ratios(assistants)]
    for assistant in assistants:
        _work_through(assistant)
    return rows + [
        at_most(f"{page}, after {len(assistants[1].context.decisions):,} decisions, with a lesson", ratio, LIMIT)
        for page, ratio in _ratios(assistants, showing="**Learned:**")
    ]


def _work_through(assistant: Assistant) -> None:
    """Accept the notifications and replies, then move a newsletter, which makes the page look for similar mail."""
    for approval in assistant.pending():
        if approval.action in ("notify", "write_email"):
            with suppress(InputError):  # a reply cannot be accepted once a time that it offers has been taken
                assistant.decide(approval.id, ACCEPT)
    newsletter = next(mail for mail in MIX if mail.get("bulk"))
    assistant.correct(next(m.id for m in assistant.context.mails.all() if m.subject == newsletter["subject"]), "notify")
    assistant.wait()


def _ratios(assistants: list[Assistant], showing: str = "") -> Iterator[tuple[str, float]]:
    """Each inbox gets a server of its own, and the two redraw in turn."""
    with ExitStack() as stack:
        small, large = (_open(assistant, stack) for assistant in assistants)
        for page in ("Inbox", "Approvals"):
            for tab in (small, large):
                tab.go(page.lower())
                assert tab.shows(showing) and tab.shows("@")
            yield page, median(seconds(large.redraw) / seconds(small.redraw) for _ in range(REDRAWS))


def _open(assistant: Assistant, stack: ExitStack) -> Tab:
    folder = Path(stack.enter_context(TemporaryDirectory()))
    save_as_workspace(assistant.context.storage, str(folder / "workspace"))
    return Tab(stack.enter_context(running_app(folder, workspace=folder / "workspace")))
