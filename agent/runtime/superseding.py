"""What a newer message in a thread does to a draft that still waits for the owner."""

from agent.mail.message import Mail
from agent.mail.threads import OVERTAKEN, has_draft, overtaken, rivals, taken_over
from agent.runtime.mail_runner import MailRunner

FOLLOWS = "It follows a mail that still waits for your answer."


def supersede(runner: MailRunner, mail: Mail) -> Mail:
    """Withdraw the drafts that a newer message in this mail's thread has overtaken."""
    if not (mail.references or mail.calendar or has_draft(mail)):
        return mail
    context = runner.context
    for older, newer in list(overtaken(mail, rivals(context.mails, mail))):
        older, newer = context.mails.get(older.id), context.mails.get(newer.id)
        if not (older and newer and has_draft(older)) or newer.outcome.endswith(OVERTAKEN):
            continue
        if older.opening or newer.opening:  # a nudge is not yet sent, and goes only for a real answer
            if older.opening and (newer.is_answer or newer.sender in context.settings.own_addresses):
                runner.withdraw(older.id, OVERTAKEN)
        elif (older.calendar and newer.calendar) or newer.sender in context.settings.own_addresses:
            runner.withdraw(older.id, OVERTAKEN)
        elif not context.decisions.count(mail_id=newer.id):
            _follow_up(runner, older, newer)
    return context.mails.get(mail.id) or mail  # it may have been deleted meanwhile


def _follow_up(runner: MailRunner, older: Mail, newer: Mail) -> None:
    """If both mails have the same sender, one reply answers both. Otherwise the newer is at least shown."""
    if owed := taken_over(newer, [older]):
        if owed != newer.takes_over or newer.classification != "respond":  # in a batch, it was planned too early
            runner.restart(newer.id, classification="respond", reason=FOLLOWS, reading=None, takes_over=owed)
        with runner.watching([newer.id]):
            runner.withdraw(older.id, OVERTAKEN)
    elif newer.classification == "ignore":
        runner.restart(newer.id, classification="notify", reason=FOLLOWS)
    runner.advance(newer.id)
