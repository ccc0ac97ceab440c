from datetime import timedelta

import pytest

from agent.accounts.imap import Imap
from agent.errors import ServiceError
from agent.mail import mailbox as mailbox_module
from agent.mail.mailbox import Mailbox
from agent.mail.reading.files import Unreadable
from agent.settings import Settings
from agent.storage import Storage
from tests.support.dovecot import SENT, Account
from tests.support.letters import NOW, OWNER, letter
from tests.support.servers import free_port

DAY = timedelta(days=1)


def mailbox_of(account, storage=None, now=NOW, **values):
    return Mailbox(storage or Storage(), Settings(owner=OWNER, **{**account.settings, **values}), lambda: now)


def fetch(mailbox):
    items = []
    mailbox.fetch_new(items.append)
    return items


def subjects(mailbox):
    return [email.subject for email in fetch(mailbox)]


def fill(account, *names, arrived=NOW):
    for name in names:
        account.add(letter(name), arrived)


def test_the_last_few_days_come_first_and_then_only_what_is_new(account):
    mailbox = mailbox_of(account)
    assert subjects(mailbox) == []
    fill(account, "old", arrived=NOW - 9 * DAY)
    fill(account, "one", "two", arrived=NOW - 2 * DAY)
    assert subjects(mailbox) == ["one", "two"]
    assert subjects(mailbox) == []
    fill(account, "three")
    assert subjects(mailbox) == ["three"]


def test_mail_that_came_during_a_long_absence_is_not_missed(account):
    storage = Storage()
    fetch(mailbox_of(account, storage))
    fill(account, "holiday", arrived=NOW + DAY)
    assert subjects(mailbox_of(account, storage, NOW + 30 * DAY)) == ["holiday"]


def test_starttls_works_too(account, dovecot):
    fill(account, "one")
    assert subjects(mailbox_of(account, imap_port=dovecot.starttls_port, imap_tls="starttls")) == ["one"]


def test_mail_stays_unread_until_handled_and_nothing_is_deleted(account):
    fill(account, "one", "two")
    account.add(letter("binned"), NOW, flags="\\Deleted")
    mailbox = mailbox_of(account)
    one, two = fetch(mailbox)
    assert account.flags() == [set(), set(), {"Deleted"}]
    assert mailbox.mark_handled([two.id, "never fetched"]) == 1
    assert account.flags() == [set(), {"Seen"}, {"Deleted"}]
    assert mailbox.mark_handled([one.id, two.id]) == 1


def test_mail_comes_again_if_handling_it_failed(account):
    def fail_on_two(email):
        if email.subject == "two":
            raise OSError("not the server's fault")

    fill(account, "one", "two", "three")
    mailbox = mailbox_of(account)
    with pytest.raises(OSError, match="not the server's fault"):
        mailbox.fetch_new(fail_on_two)
    assert subjects(mailbox) == ["two", "three"]


def test_a_renumbered_inbox_loses_nothing_and_marks_the_right_mail(account):
    storage, later = Storage(), NOW + 20 * DAY
    fill(account, "gone", "waiting", "other")
    _, waiting, _ = fetch(mailbox_of(account, storage))
    mailbox = mailbox_of(account, storage, later)
    assert subjects(mailbox) == []
    account.renumber(without=1)
    fill(account, "new", arrived=later)
    mailbox.mark_handled([waiting.id])  # its old UID now belongs to another mail
    assert account.flags() == [set()] * 3
    again = fetch(mailbox)
    assert ([email.subject for email in again], again[0].id) == (["waiting", "other", "new"], waiting.id)
    mailbox.mark_handled([waiting.id])
    assert account.flags() == [{"Seen"}, set(), set()]


def test_each_account_has_its_own_position(account, dovecot):
    storage, other = Storage(), Account(dovecot)
    fill(account, "one")
    fill(other, "two")
    [one] = fetch(mailbox_of(account, storage))
    assert subjects(mailbox_of(other, storage)) == ["two"]
    mailbox_of(other, storage).mark_handled([one.id])
    assert other.flags() == [set()]


def test_threads_that_the_owner_has_answered_are_skipped(account):
    account.add(letter("flagged"), NOW, flags="\\Answered")
    fill(account, "start", "middle")
    thread = "<start@orchard.example>\r\n <middle@orchard.example>"
    account.add(letter("mine", author=OWNER, References=thread), NOW, SENT)
    account.add(letter("their-answer", References=f"{thread} <mine@orchard.example>"), NOW)
    assert subjects(mailbox_of(account)) == ["their-answer"]


def test_a_later_answer_from_another_program_is_noticed(account):
    fill(account, "flagged", "replied", "open")
    mailbox = mailbox_of(account)
    flagged, replied, still_open = fetch(mailbox)
    account.flag(1, "\\Answered")
    account.add(letter("mine", author=OWNER, In_Reply_To="<replied@orchard.example>"), NOW, SENT)
    assert mailbox.answered_elsewhere([flagged.id, replied.id, still_open.id]) == {flagged.id, replied.id}


def test_oversized_and_unreadable_mail_is_named_and_the_rest_goes_on(account, monkeypatch):
    downloads, download = [], Imap.download
    monkeypatch.setattr(Imap, "download", lambda imap, uid: downloads.append(uid) or download(imap, uid))
    monkeypatch.setattr(mailbox_module, "MAX_MESSAGE_BYTES", 5000)
    account.add(letter("video", "frame\r\n" * 1000), NOW)
    account.add(b"X-Nothing: here\r\n\r\n", NOW)
    fill(account, "fine")
    large, broken, fine = fetch(mailbox_of(account))
    assert large == Unreadable("video", mailbox_module.TOO_LARGE)
    assert (broken.name, fine.subject, downloads) == ("Message 2 in the inbox", "fine", [2, 3])


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"mail_password": "wrong-Secret-1"}, "refused the login"),
        ({"mail_password": "wrong-Secret-1 é\r\nA LOGOUT"}, "refused the login"),
        ({"mail_ca_file": ""}, "certificate that cannot be trusted"),
        ({"imap_port": free_port()}, "Check the connection"),
        ({"imap_host": ""}, "No IMAP server"),
    ],
)
def test_the_check_says_what_is_wrong(account, change, says):
    with pytest.raises(ServiceError, match=says) as caught:
        mailbox_of(account, **change).check()
    assert "wrong-Secret-1" not in str(caught.value)


def test_the_check_counts_recent_mail_and_fetches_none(account):
    fill(account, "one")
    mailbox = mailbox_of(account)
    assert mailbox.check().endswith(": 1.")
    assert subjects(mailbox) == ["one"]
