"""Drops the checkpoints and traces of finished mail, which take more room than the mail itself."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from agent.mail.context import MailContext
from agent.runtime.traces import Run

MOST_AT_ONCE = 1000  # so that the first tidying of a large workspace does not hold up a sync


def drop_old_traces(context: MailContext) -> int:
    """Gives how many runs were dropped. The mail, its decisions and what was sent all stay."""
    old = [run.id for run in islice(_old_runs(context), MOST_AT_ONCE)]
    for run_id in old:  # first, since only the trace says that these checkpoints exist
        context.storage.saver.delete_thread(run_id)
    context.storage.table("runs", Run).delete_all(old)
    return len(old)


def _old_runs(context: MailContext) -> Iterator[Run]:
    now = context.now()
    cutoff = now - timedelta(days=context.settings.keep_traces_days)
    for run in context.storage.table("runs", Run).scan(kind=("mail", "learning")):
        if cutoff <= run.at <= now:  # runs come oldest first, unless the clock was once wrong
            return
        if run.at < cutoff and _ended_before(context, run, cutoff):
            yield run


def _ended_before(context: MailContext, run: Run, cutoff: datetime) -> bool:
    """Whether a run ended before the cutoff.

    This needs no lock, because an ended run never resumes: a mail that starts over gets a new one.
    """
    mail = context.mails.get(run.mail_id)
    if not mail or mail.run != run.id:
        return True
    return mail.status == "done" and all(it.at < cutoff for it in context.decisions.where(mail_id=mail.id))
