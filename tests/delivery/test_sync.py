"""From a real mailbox, through the Assistant, to real servers."""

import time
from datetime import datetime, timedelta

import pytest
from icalendar import Calendar

from agent import InputError
from agent.runtime.sync import Poller, sync_once
from tests.support.dovecot import DRAFTS, SENT
from tests.support.letters import ADVERT, MEETING, NOW, OWNER, REVIEW, letter
from tests.support.mail import ACCEPT
from tests.support.radicale import Radicale
from tests.support.smtp import hang_up


@pytest.fixture
def connected(make_assistant, account, smtp):
    return lambda **more: make_assistant(NOW, owner=OWNER, **{**smtp.settings, **account.settings, **more})


def accept_the_next(assistant):
    assistant.decide(assistant.pending()[0].id, ACCEPT)


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_from_a_mail_in_dovecot_to_a_threaded_reply_and_an_event_in_radicale(connected, account, smtp, tmp_path):
    account.add(MEETING, NOW)
    with Radicale(tmp_path) as calendar:
        assistant = connected(workspace=tmp_path / "workspace", **calendar.settings)
        sync_once(assistant)
        [proposal] = assistant.pending()
        assert (smtp.envelopes, calendar.events(), account.flags()) == ([], [], [set()])
        accept_the_next(assistant)
        [draft] = assistant.pending()
        accept_the_next(assistant)
        sync_once(assistant)
        [event] = calendar.events()

    invitation, reply = smtp.messages
    [invited] = Calendar.from_ical(list(invitation.iter_parts())[1].get_content()).walk("VEVENT")
    assert (event.uid, event.start) == (invited.uid, datetime.fromisoformat(proposal.args["start"]))
    assert (event.start.weekday(), event.end - event.start) == (3, timedelta(minutes=45))
    assert reply["In-Reply-To"] == reply["References"] == "<harvest@orchard.example>"
    assert reply.get_content().splitlines() == draft.args["content"].splitlines()
    assert [envelope.rcpt_tos for envelope in smtp.envelopes] == [["ana@orchard.example"]] * 2
    assert [copy["Message-ID"] for copy in account.messages(SENT)] == [invitation["Message-ID"], reply["Message-ID"]]
    assert account.flags() == [{"Seen", "Answered"}]


def test_a_pass_reports_what_it_did_and_the_next_repeats_nothing(connected, account):
    for raw in (REVIEW, ADVERT, b"X-Nothing: here\r\n\r\n"):
        account.add(raw, NOW)
    assistant = connected()
    assert sync_once(assistant).summary == "2 new, 1 unreadable, 1 marked as read, 1 waiting for you."
    assert sync_once(assistant).summary == "0 new, 1 waiting for you."
    assert account.flags() == [set(), {"Seen"}, set()]


def test_a_renumbered_inbox_brings_no_second_draft(connected, account):
    account.add(REVIEW, NOW)
    assistant = connected()
    sync_once(assistant)
    pending = assistant.pending()
    account.renumber()
    assert (sync_once(assistant).mails, assistant.pending()) == ([], pending)


def test_a_newer_message_in_the_thread_withdraws_the_draft(connected, account):
    account.add(REVIEW, NOW)
    assistant = connected()
    [older] = sync_once(assistant).mails
    account.add(letter("Re:contract", "Could you review it by Tuesday?", In_Reply_To=older.message_id), NOW)
    [newer] = sync_once(assistant).mails
    assert [approval.mail_id for approval in assistant.pending()] == [newer.id]


def test_an_answer_from_another_program_withdraws_the_draft(connected, account, smtp):
    account.add(REVIEW, NOW)
    assistant = connected()
    [mail] = sync_once(assistant).mails
    [approval] = assistant.pending()
    account.add(letter("mine", author=OWNER, In_Reply_To=mail.message_id), NOW, SENT)
    assert sync_once(assistant).withdrawn == 1
    with pytest.raises(InputError, match="withdrawn"):
        assistant.decide(approval.id, ACCEPT)
    assert smtp.envelopes == []


def test_stewards_own_invitation_is_neither_an_answer_nor_new_mail(connected, account, smtp):
    account.add(MEETING, NOW)
    assistant = connected()
    sync_once(assistant)
    accept_the_next(assistant)
    account.add(smtp.envelopes[0].content, NOW)  # as if the owner were among the attendees
    assert sync_once(assistant).summary == "0 new, 1 waiting for you."


def test_mail_stays_unread_while_its_reply_is_in_doubt(connected, account, smtp):
    account.add(REVIEW, NOW)
    assistant, smtp.on_data = connected(), hang_up
    sync_once(assistant)
    accept_the_next(assistant)
    assert (sync_once(assistant).stuck, account.flags()) == (1, [set()])
    assistant.context.outbox.resolve(assistant.context.outbox.table.all()[0].id, was_sent=True)
    assert (sync_once(assistant).stuck, account.flags(), len(smtp.envelopes)) == (0, [{"Seen", "Answered"}], 1)


def test_approval_can_save_a_draft_instead(connected, account, smtp):
    account.add(REVIEW, NOW)
    assistant = connected(delivery="drafts")
    sync_once(assistant)
    accept_the_next(assistant)
    sync_once(assistant)
    assert [draft["In-Reply-To"] for draft in account.messages(DRAFTS)] == ["<contract@orchard.example>"]
    assert (account.flags(), smtp.logins) == ([{"Seen"}], [])


def test_a_sample_is_not_sent_from_a_real_account(connected, smtp):
    assistant = connected()
    assistant.advance(assistant.admit(REVIEW, origin="sample"))
    accept_the_next(assistant)
    assert (len(assistant.sent()), smtp.logins) == (1, [])


def test_sync_needs_a_mailbox(assistant):
    with pytest.raises(InputError, match="No mailbox"):
        sync_once(assistant)


def test_the_poller_shows_an_error_and_goes_on_when_it_is_mended(connected, account):
    assistant = connected(poll_seconds=0.05)
    right = assistant.context.settings
    assistant.configure(right.changed(mail_password="wrong-Secret-1"))
    poller = Poller(assistant)
    poller.start()
    try:
        eventually(lambda: "refused the login" in poller.error)
        assistant.configure(right)
        eventually(lambda: poller.report and not poller.error)
        account.add(REVIEW, NOW)
        eventually(assistant.pending)
    finally:
        poller.stop()
    account.add(MEETING, NOW)
    assert len(sync_once(assistant).mails) == 1


def test_a_pass_that_is_stopped_leaves_the_rest_for_the_next(connected, account):
    account.add(REVIEW, NOW)
    account.add(MEETING, NOW)
    assistant = connected()
    assert len(sync_once(assistant, should_stop=lambda: bool(assistant.pending())).mails) == 1
    assert len(sync_once(assistant).mails) == 1
