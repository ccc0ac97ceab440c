"""Cc, Bcc, attachments, forwards and new mail, through the Assistant."""

from email import message_from_bytes, policy

import pytest

from agent.errors import InputError
from agent.mail.attachments import CONTENTS, read_file, received_files
from agent.mail.errands import start_forward, start_mail
from agent.mail.reading.limits import MAX_FILE_BYTES
from agent.runtime.batches import advance_all
from agent.runtime.deleting import delete_mail
from tests.support.dovecot import DRAFTS
from tests.support.mail import ACCEPT, OWNER, REVIEW, edit, raw_mail, respond, step

ASK = "Hi Noor,\n\nCould you review the attached contract draft by Friday?\n\nInes"
INES, BEN, KIM = "ines@quarry.example", "ben@quarry.example", "kim@harbour.example"
SCAN = bytes(range(256)) * 4


def copied(**headers):
    return raw_mail("Contract draft", ASK, **{"Cc": f"Ben Oke <{BEN}>", **headers})


def with_files(**files):
    message = message_from_bytes(REVIEW, policy=policy.default)
    for name, content in files.items():
        message.add_attachment(content, "application", "pdf", filename=f"{name}.pdf")
    return bytes(message)


def answer(assistant, *answers):
    for it in answers:
        assistant.decide(assistant.pending()[0].id, it)


def files_in(message):
    return {part.get_filename(): part.get_payload(decode=True) for part in message.iter_attachments()}


def test_bcc_gets_the_mail_and_is_in_no_header(make_assistant, smtp):
    assistant = make_assistant(**smtp.settings)
    assistant.receive(copied())
    answer(assistant, edit(bcc=[KIM, BEN], attachments=[{"name": "../Prüfung\r\n.ics", "content": SCAN}]))
    [envelope] = smtp.envelopes
    message = message_from_bytes(envelope.content, policy=policy.default)
    assert envelope.rcpt_tos == [INES, BEN, KIM]
    assert KIM.encode() not in envelope.content and "Bcc" not in message
    assert message["Cc"] == f"Ben Oke <{BEN}>"
    assert files_in(message) == {".._Prüfung__.ics": SCAN}
    assert assistant.context.outbox.table.all()[0].noun == "Reply"  # the file does not make it an invitation


def test_a_draft_keeps_its_bcc(make_assistant, account):
    assistant = make_assistant(**{**account.settings, "delivery": "drafts"})
    assistant.receive(REVIEW)
    answer(assistant, edit(bcc=KIM))
    assert [message["Bcc"] for message in account.messages(DRAFTS)] == [KIM]


@pytest.mark.parametrize(
    "mail",
    [
        REVIEW,
        copied(List_Id="<legal.quarry.example>"),
        copied(Precedence="bulk"),
        copied(Auto_Submitted="auto-generated"),
        copied(Cc=", ".join(f"clerk{n}@quarry.example" for n in range(6))),
        copied(To=BEN, Cc=OWNER),
        copied(Authentication_Results="mx.tidewater.example; dmarc=fail header.from=quarry.example"),
    ],
    ids=["alone", "list", "bulk", "automatic", "many", "owner only copied", "fraud"],
)
def test_these_replies_go_to_the_sender_alone(assistant, mail):
    assistant.receive(mail)
    if not assistant.pending():
        assistant.correct(assistant.context.mails.ids()[0], "respond")
    if assistant.pending()[0].action != "write_email":
        answer(assistant, respond("Yes, I will"))
    assert assistant.pending()[0].args.keys() == {"to", "subject", "content"}


def test_changed_recipients_survive_a_revision_and_are_checked(assistant):
    assistant.receive(copied())
    assert assistant.pending()[0].args["cc"] == BEN
    answer(assistant, respond("Shorter") | {"edits": {"cc": "", "bcc": KIM}}, respond("Less formal"))
    [approval] = assistant.pending()
    assert "cc" not in approval.args and approval.args["bcc"] == KIM
    assert f"{KIM} was not on the thread." in approval.objections


@pytest.mark.parametrize(
    "changes",
    [
        {"cc": "not an address"},
        {"bcc": f"{KIM}\nSubject: other"},
        {"bcc": [f"clerk{n}@quarry.example" for n in range(50)]},
        {"attachments": ["notes.txt"]},
        {"attachments": [{"id": "unknown", "name": "notes.txt", "size": 1}]},
        {"attachments": [{"name": "film.mov", "content": bytes(MAX_FILE_BYTES + 1)}]},
    ],
)
def test_a_bad_edit_leaves_the_approval_open(assistant, changes):
    assistant.receive(REVIEW)
    with pytest.raises(InputError):
        answer(assistant, edit(**changes))
    assert len(assistant.pending()) == 1


def test_a_model_gives_only_the_words(model_assistant, model_server):
    model_server.script("MailReading", {"classification": "respond", "reason": "Ines asks for a review."})
    model_server.script("NextStep", step("write_email", content="Hi Ines,\n\nI will.\n\nNoor", bcc=KIM))
    model_assistant.receive(copied(Bcc=KIM))
    [approval] = model_assistant.pending()
    assert approval.args["cc"] == BEN and approval.args.keys() == {"to", "cc", "subject", "content"}


def test_files_are_kept_apart_forwarded_and_deleted_with_their_mail(make_assistant, tmp_path):
    assistant = make_assistant(workspace=str(tmp_path / "workspace"))
    context = assistant.context
    [mail] = assistant.receive(with_files(scan=SCAN, atlas=bytes(MAX_FILE_BYTES + 1)))
    scan, atlas = received_files(context, mail)
    assert read_file(context, scan.ref) == SCAN and atlas is None
    assert not any(it.content for it in mail.attachments)
    sent, late = advance_all(
        assistant.runner, [start_forward(context, mail, KIM, note) for note in ("For your files.", "")]
    )
    assert "atlas.pdf" in sent.reason
    assistant.decide(sent.approval.id, ACCEPT)
    message = context.outbox.table.all()[0].message
    assert (message["To"], message["Subject"], message["In-Reply-To"]) == (KIM, "Fwd: Contract draft", None)
    assert files_in(message) == {"scan.pdf": SCAN} and ASK in message.get_body().get_content()
    delete_mail(context, [mail.id])
    assert not context.storage.store.search(CONTENTS)
    with pytest.raises(InputError, match="does not have the file"):
        assistant.decide(late.approval.id, ACCEPT)


def test_a_model_revises_only_the_note_of_a_forward(model_assistant, model_server):
    model_server.script("MailReading", {"classification": "ignore", "reason": "Nothing to do."})
    model_server.script("FeedbackReading", {})
    model_server.script(
        "NewMail", lambda prompt: {"subject": "Other", "content": "Seen" if ASK[10:30] in prompt else "FYI"}
    )
    [mail] = model_assistant.receive(with_files(scan=SCAN))
    advance_all(model_assistant.runner, [start_forward(model_assistant.context, mail, KIM, "For your files.")])
    answer(model_assistant, respond("Shorter"))
    args = model_assistant.pending()[0].args
    assert args["content"].startswith("FYI\n\n---") and args["content"].endswith(ASK)
    assert (args["subject"], len(args["attachments"])) == ("Fwd: Contract draft", 1)


def test_a_new_mail_waits_in_the_owners_own_words(assistant):
    text = "I've attached the rota for [week 12]."
    advance_all(assistant.runner, [start_mail(assistant.context, KIM, "Rota", text)])
    assert assistant.pending()[0].args == {"to": KIM, "subject": "Rota", "content": text}
    assert not len(assistant.context.outbox.table)
