from datetime import timedelta

from agent.runtime.history import ImportedHistory, import_history
from agent.views.inbox import InboxView
from tests.support.dovecot import SENT
from tests.support.letters import NOW
from tests.support.mail import OWNER, REVIEW, raw_mail


def test_the_sent_folder_and_older_mail_are_imported_once_and_left_unread(make_assistant, account):
    account.add(raw_mail("Quote", "The gate costs 410.", OWNER, To="ola@else.example"), NOW - timedelta(1), SENT)
    account.add(raw_mail("Hinges", "Brass, please."), NOW - timedelta(20))
    account.add(raw_mail("Ancient", "Long ago."), NOW - timedelta(90))
    account.add(REVIEW, NOW)
    assistant = make_assistant(NOW, **account.settings)
    stopped = import_history(assistant.context, None, ImportedHistory(is_stopped=True), 30)
    added = [InboxView(assistant).start_import(None, 30)[1].result().added for _ in range(2)]
    assert (stopped.added, added) == (0, [2, 0])
    assert [assistant.search(word)[0].subject for word in ("gate", "brass")] == ["Quote", "Hinges"]
    assert not assistant.pending()
    assert "Seen" not in str(account.flags())
