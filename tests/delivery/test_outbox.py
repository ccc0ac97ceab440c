import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from agent.accounts.servers import imap_server, smtp_server
from agent.errors import InputError, ServiceError
from agent.mail.message import Mail
from agent.mail.outbox import Outbox
from agent.mail.outgoing import build_reply
from agent.settings import Settings
from agent.storage import Storage
from agent.storage.workspace import open_storage
from tests.support.certificates import Certificate
from tests.support.dovecot import DRAFTS, SENT
from tests.support.letters import NOW, OWNER
from tests.support.servers import free_port
from tests.support.smtp import SmtpServer, hang_up

ANA, BEN = "ana@orchard.example", "ben@orchard.example"
TEXT = "Grüße\n.\n..and a line that starts with dots\n"


def outbox_with(*layers, storage=None, **values):
    values = {name: value for layer in [*layers, values] for name, value in layer.items()}
    return Outbox(storage or Storage(), Settings(owner=OWNER, **values), lambda: NOW)


def approve(outbox, to=ANA, origin="mailbox", ics=b""):
    mail = Mail(author=ANA, message_id="<crates@orchard.example>", received_at=NOW, origin=origin)
    outbox.add("reply", mail, build_reply(mail, OWNER, to, "Re: Crates", TEXT, NOW, "reply", ics))
    return outbox


def test_by_default_mail_is_kept_and_can_be_downloaded():
    ics = "BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nSUMMARY:Café\r\nEND:VCALENDAR\r\n".encode()
    kept = approve(outbox_with(), ics=ics).deliver("reply")
    assert kept.state == "kept"
    assert kept.message.get_body(("plain",)).get_content() == TEXT
    assert kept.ics == ics
    assert b"\n" not in kept.eml.replace(b"\r\n", b"")


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
@pytest.mark.parametrize("password", ["plain and simple", "Schlüssel"])
def test_sending_delivers_exactly_what_was_approved(certificate, tls, password):
    with SmtpServer(certificate, tls, password) as smtp:
        sent = approve(outbox_with(smtp.settings)).deliver("reply")
    [envelope] = smtp.envelopes
    assert (sent.state, sent.error) == ("sent", "")
    assert (envelope.mail_from, envelope.rcpt_tos, envelope.content) == ("robin@harbor.example", [ANA], sent.eml)
    assert smtp.greetings == ["[127.0.0.1]"]


def test_many_approvals_of_one_message_send_it_once(smtp):
    outbox = outbox_with(smtp.settings)
    with ThreadPoolExecutor(8) as pool:
        states = set(pool.map(lambda _: approve(outbox).deliver("reply").state, range(8)))
    assert (states, len(smtp.envelopes)) == ({"sent"}, 1)


def test_sample_mail_is_never_sent(smtp):
    outbox = approve(outbox_with(smtp.settings), origin="sample")
    outbox.recover()
    with pytest.raises(InputError):
        outbox.retry("reply")
    assert (outbox.deliver("reply").state, smtp.logins) == ("kept", [])


def test_turning_sending_on_sends_no_old_mail(smtp):
    storage = Storage()
    approve(outbox_with(storage=storage)).deliver("reply")
    later = approve(outbox_with(smtp.settings, storage=storage))
    later.recover()
    assert (later.deliver("reply").state, smtp.logins) == ("kept", [])


def test_a_refused_message_stays_until_retry(smtp):
    async def refuse(_):
        return "452 Over quota"

    smtp.on_data = refuse
    outbox = approve(outbox_with(smtp.settings))
    assert "452 Over quota" in outbox.deliver("reply").error
    smtp.on_data = None
    outbox.recover()
    assert (outbox.deliver("reply").state, smtp.envelopes) == ("refused", [])
    assert (outbox.retry("reply").state, len(smtp.envelopes)) == ("sent", 1)
    with pytest.raises(InputError):
        outbox.retry("reply")


def test_retry_goes_only_to_those_who_were_refused(smtp, account):
    smtp.refused_recipients = {BEN}
    outbox = approve(outbox_with(smtp.settings, account.settings), to=f"{ANA}, {BEN}")
    partly = outbox.deliver("reply")
    assert (partly.state, partly.error) == ("refused", f"Sent to {ANA}. {BEN} was refused: 550 No such user.")
    assert outbox.retry("reply").error == partly.error
    smtp.refused_recipients = set()
    assert outbox.retry("reply").state == "sent"
    assert [envelope.rcpt_tos for envelope in smtp.envelopes] == [[ANA], [BEN]]
    assert len(account.messages(SENT)) == 1


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"mail_password": "wrong-Secret-1"}, "refused the login"),
        ({"mail_password": ""}, "530"),
        ({"mail_ca_file": ""}, "certificate that cannot be trusted"),
        ({"mail_ca_file": "missing.pem"}, "missing.pem"),
        ({"smtp_tls": "implicit"}, "speaks implicit TLS"),
        ({"smtp_port": free_port()}, "Check the connection"),
        ({"smtp_host": ""}, "No SMTP server"),
    ],
)
def test_a_failure_before_the_message_is_a_refusal(smtp, change, says):
    refused = approve(outbox_with(smtp.settings, change)).deliver("reply")
    assert (refused.state, smtp.envelopes) == ("refused", [])
    assert says in refused.error
    assert "wrong-Secret-1" not in refused.error


@pytest.mark.parametrize(("tls", "address"), [("none", "127.0.0.1"), ("starttls", "127.0.0.9")])
def test_the_password_goes_only_over_tls_to_the_named_host(tmp_path, tls, address):
    with SmtpServer(Certificate(tmp_path, address), tls) as smtp:
        assert approve(outbox_with(smtp.settings)).deliver("reply").state == "refused"
    assert smtp.logins == []


@pytest.mark.parametrize("was_sent", [True, False])
def test_an_unknown_result_waits_for_the_owner(smtp, was_sent):
    smtp.on_data = hang_up
    outbox = approve(outbox_with(smtp.settings))
    assert outbox.deliver("reply").state == "unknown"
    smtp.on_data = None
    outbox.recover()
    with pytest.raises(InputError):
        outbox.retry("reply")
    assert outbox.deliver("reply").state == "unknown"
    assert outbox.resolve("reply", was_sent).state == ("sent" if was_sent else "refused")
    assert len(smtp.envelopes) == 1
    with pytest.raises(InputError):
        outbox.resolve("reply", was_sent)


def test_a_send_whose_result_could_not_be_recorded_is_not_offered_for_retry(smtp, monkeypatch):
    def fail_to_record_sent(id, **fields):
        if fields["state"] == "sent":
            raise ServiceError("The disk is full.")
        return update(id, **fields)

    outbox = approve(outbox_with(smtp.settings))
    update = outbox.table.update
    monkeypatch.setattr(outbox.table, "update", fail_to_record_sent)
    assert (outbox.deliver("reply").state, len(smtp.envelopes)) == ("unknown", 1)


@pytest.mark.parametrize(("left_as", "becomes", "sent"), [("queued", "sent", 1), ("sending", "unknown", 0)])
def test_recovery_sends_only_what_was_never_attempted(smtp, left_as, becomes, sent):
    outbox = approve(outbox_with(smtp.settings))
    outbox.table.update("reply", state=left_as)
    outbox.recover()
    assert (outbox.table.get("reply").state, len(smtp.envelopes)) == (becomes, sent)


def test_intent_is_on_disk_first_and_a_live_send_is_not_taken_for_a_crash(smtp):
    arrived, confirm = threading.Event(), threading.Event()

    async def linger(_):
        arrived.set()
        await asyncio.to_thread(confirm.wait, 60)

    smtp.on_data = linger
    with closing(open_storage("w")) as one, closing(open_storage("w")) as two, ThreadPoolExecutor() as pool:
        sender, other = (outbox_with(smtp.settings, storage=storage) for storage in (one, two))
        pool.submit(approve(sender).deliver, "reply")
        assert arrived.wait(60)
        recovery = pool.submit(other.recover)
        with pytest.raises(TimeoutError):
            recovery.result(timeout=0.2)
        assert other.table.get("reply").state == "sending"
        confirm.set()
        recovery.result()
        assert (other.table.get("reply").state, len(smtp.envelopes)) == ("sent", 1)


@pytest.mark.parametrize(("provider", "copies"), [("", 1), ("icloud", 1), ("gmail", 0)])
def test_a_copy_goes_to_sent_unless_the_provider_files_one(smtp, account, provider, copies):
    approve(outbox_with(smtp.settings, account.settings, mail_provider=provider)).deliver("reply")
    assert [copy["Message-ID"] for copy in account.messages(SENT)] == [smtp.messages[0]["Message-ID"]] * copies


def test_a_copy_that_the_server_filed_is_not_doubled(smtp, account):
    outbox = approve(outbox_with(smtp.settings, account.settings))
    account.add(outbox.table.get("reply").eml, NOW, SENT)
    assert not outbox.deliver("reply").owes_copy
    assert len(account.messages(SENT)) == 1


def test_a_copy_that_could_not_be_filed_is_filed_later_without_sending_again(smtp, account):
    storage = Storage()
    sent = approve(outbox_with(smtp.settings, account.settings, imap_port=free_port(), storage=storage)).deliver(
        "reply"
    )
    assert sent.state == "sent"
    assert "not in your Sent folder yet" in sent.error
    later = outbox_with(smtp.settings, account.settings, storage=storage)
    later.recover()
    assert (later.table.get("reply").error, account.flags(SENT), len(smtp.envelopes)) == ("", [{"Seen"}], 1)


def test_a_draft_is_saved_once_and_not_sent(smtp, account):
    outbox = approve(outbox_with(smtp.settings, account.settings, delivery="drafts"))
    assert outbox.deliver("reply").state == "drafted"
    outbox.table.update("reply", state="queued")  # as if a crash had come before the result was recorded
    outbox.recover()
    assert (account.flags(DRAFTS), smtp.logins) == ([{"Draft", "Seen"}], [])


def test_the_check_says_what_approval_does_and_sends_nothing(smtp, account):
    checks = [outbox_with(smtp.settings, account.settings, delivery=d).check() for d in ("outbox", "drafts", "send")]
    assert [check.split()[-1] for check in checks] == ["outbox.", "Entwürfe.", "Gesendet."]
    assert smtp.envelopes == []
    with pytest.raises(ServiceError, match="app password"):
        outbox_with(smtp.settings, account.settings, mail_provider="gmail", mail_password="nope-nope").check()


@pytest.mark.parametrize(
    ("provider", "imap", "smtp"),
    [
        ("gmail", ("imap.gmail.com", 993, False), ("smtp.gmail.com", 587, True)),
        ("fastmail", ("imap.fastmail.com", 993, False), ("smtp.fastmail.com", 465, False)),
        ("icloud", ("imap.mail.me.com", 993, False), ("smtp.mail.me.com", 587, True)),
    ],
)
def test_presets_name_the_documented_servers(provider, imap, smtp):
    settings = Settings(mail_provider=provider, mail_password="abcd efgh\N{NO-BREAK SPACE}ijkl")
    servers = imap_server(settings), smtp_server(settings)
    assert [(server.host, server.port, server.starttls) for server in servers] == [imap, smtp]
    assert servers[0].password == "abcdefghijkl"
