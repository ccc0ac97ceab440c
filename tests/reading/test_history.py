import pytest

from agent.mail.message import Email
from agent.mail.reading.files import read_mails
from agent.mail.reading.history import split_history
from agent.mail.reading.mime import read_message
from tests.reading.letters import letter

OUTLOOK = "From: Ida Berg <ida@mill.example>\nSent: Monday, March 1, 2027 9:00 AM\nTo: Noor\nSubject: Crates\n\n"
LOTUS = "Ida Berg@MILL\n03/01/2027 09:00 AM\nTo: Noor Haddad/Quay@QUAY\ncc:\nSubject: Crates\n\n"


@pytest.mark.parametrize(
    "history",
    [
        "On Mon, Mar 1, 2027 at 9:00 AM Ida Berg <ida@mill.example> wrote:\n\n> Old?",
        "On Mon, Mar 1, 2027 at 9:00 AM Ida Berg <\nida@mill.example>\nwrote:\n> Old?",
        "On Mon, 1 Mar 2027, Ida Berg <ida@mill.example\n> wrote:\n> Old?",
        "On Monday, 1 March 2027, 09:00, Ida Berg wrote:\n\nOld, and not marked?",
        "> On 1 Mar 2027, at 09:00, Ida Berg <ida@mill.example> wrote:\n>\n> Old?",
        "Ida Berg writes:\n > Old?",
        "Am 01.03.2027 um 09:00 schrieb Ida Berg:\n> Alt?",
        "Le lun. 1 mars 2027 à 09:00, Ida Berg a écrit :\n> Vieux ?",
        "El lun, 1 mar 2027 a las 9:00, Ida Berg escribió:\n> ¿Viejo?",
        "Op ma 1 mrt 2027 om 09:00 schreef Ida Berg:\n> Oud?",
        "пн, 1 мар. 2027 г. в 09:00, Ida Berg <ida@mill.example>:\n> Старое?",
        "Ida Berg <ida@mill.example> 于2027年3月1日周一 09:00写道：\n> 旧？",
        f"-----Original Message-----\n{OUTLOOK}Old?",
        f"________________________________\n{OUTLOOK}Old?",
        "*From:* Ida Berg\n*Sent:* Monday\n*To:* Noor\n*Subject:* Crates\n\nOld?",
        "Von: Ida Berg\nGesendet: Montag, 1. März 2027\nAn: Noor\nBetreff: Crates\n\nAlt?",
        "De : Ida Berg\nEnvoyé : lundi 1 mars 2027\nÀ : Noor\nObjet : Crates\n\nVieux ?",
        f"{LOTUS}Old?",
        f"{LOTUS}Old?\n{OUTLOOK}Older?",
        LOTUS.replace("\ncc:", ",\nPer Lund/Quay@QUAY" * 20 + "\ncc:") + "Old?",
        OUTLOOK.replace(" <ida@mill.example>", "").replace("Noor", "Noor" + ";\nPer Lund" * 20) + "Old?",
        '"Ida Berg" <ida@mill.example> on 03/01/2027 09:00:12 AM\nTo: Noor\ncc:\nSubject: Crates\n\nOld?',
        "\tIda Berg\n\t03/01/2027 09:00 AM\n\n\t\tTo: Noor\n\t\tcc:\n\t\tSubject: Crates\n\nOld?",
        "From: Ida Berg on 03/01/2027 09:00 AM\nTo: Noor\ncc:\nSubject: Crates\n\nOld?",
        "Lähettäjä: Ida <ida@mill.example>\nLähetetty: 1. maaliskuuta 2027 9.00\nAihe: Laatikot\n\nVanha?",
        "2027. márc. 1. 9:00 keltezéssel Ida Berg <ida@mill.example> írta:\n\n    Régi?",
        "==== 1 Mar 2027 09:00, Ida Berg <ida@mill.example> ====\n\nOld?",
        "> ---------- Forwarded message ---------\n> Old?",
    ],
)
def test_history_is_left_out(history):
    assert split_history(f"On Friday it is.\nNoor\n\n{history}", "Re: Crates") == ("On Friday it is.\nNoor", "")


def test_a_line_just_above_the_attribution_stays():
    text = "On Friday it is.\nOn Mon, Mar 1, 2027 at 9:00 AM Ida <ida@mill.example> wrote:\n> When?"
    assert split_history(text).new_text == "On Friday it is."
    assert split_history("3 crates, please.\nIda wrote:\n> How many?").new_text == "3 crates, please."


def test_answers_between_quotes_stay():
    text = "On 1 Mar 2027, Ida wrote:\n> Ready?\n\nYes.\n\n> Paid?\n>> Earlier\n\nNo. Can you resend the bill?"
    assert split_history(text).new_text == "Yes.\n\nNo. Can you resend the bill?"


@pytest.mark.parametrize(
    "text",
    [
        "As the auditor wrote:\nthe count is off. Can you check?",
        "On page 4 of the 2026 report the auditor wrote:\nthe count is off. Can you check?",
        "Your trip\nFrom: Oslo\nTo: Bergen\nDate: 1 March\nCan you confirm?",
        "Hello,\n>From Monday we open at 8.",
        "Agenda\n-----------\nCrates\n\n--\nNoor",
        "Name: Omar\nEmail: omar@shop.example\nSent: 1 March 2027 09:00\nMessage: Do you ship crates?",
        "--- Details ---\nEvent: Launch\nWhen: 4 March 2027 10:00\nWhere: Dock 2\nHost: Ida <ida@mill.example>",
        "Please send these to Ida <ida@mill.example> by 17:00:\nthe bill and the list",
        "Agenda for 4 March 2027, 10:00:\nCrates",
        "The backup ended 03/01/2027 09:00 AM\nIs that late?",
    ],
)
def test_the_senders_own_words_stay(text):
    assert split_history(text) == split_history(text, "Re: Crates") == (text, "")


@pytest.mark.parametrize(
    ("subject", "forward"),
    [
        ("Crates", "---------- Forwarded message ---------\nFrom: Ida\nDate: Monday\nSubject: Crates\nTo: Noor\n\n{}"),
        ("FW: Crates", f"-----Original Message-----\n{OUTLOOK}{{}}"),
        ("WG: Crates", f"{OUTLOOK}{{}}"),
        ("Crates", f"------- Forwarded by Noor Haddad/Quay on 03/02/2027\n10:00 AM -------\n\n{LOTUS}{{}}"),
        ("VL: Crates", "Lähettäjä: Ida\nLähetetty: maanantai\nVastaanottaja: Noor\nAihe: Crates\n\n{}"),
        ("Fwd: Crates", "--- Továbbított üzenet ---\nTárgy: Crates\nDátum: 1 Mar 2027 09:00\nFeladó: Ida\n\n{}"),
        ("For you", f"{OUTLOOK}{{}}"),
    ],
)
def test_a_forward_is_kept_whole_and_apart(subject, forward):
    forwarded = forward.format(f"Can you sign?\n\n{OUTLOOK}Older?")
    fields = {"author": "Noor", "subject": subject, "email_thread": f"See below.\n\n{forwarded}"}
    for email in (*read_mails(fields), read_message(letter(fields["email_thread"], f"Subject: {subject}"))):
        assert (email.kind, email.own_text) == ("forward", "See below.")
        assert email.new_text[email.forwarded_at :] == forwarded


@pytest.mark.parametrize("subject", ["Fwd: Crates", "For you"])
@pytest.mark.parametrize("opening", ["Begin forwarded message:\n", "> Begin forwarded message:\n>", ""])
def test_a_forward_sent_as_a_quotation(subject, opening):
    text = f"FYI\n\n{opening}\n> From: Ida\n> Subject: Crates\n> Date: Monday\n>\n> Can you sign?\n\nNoor"
    own, forwarded = split_history(text, subject)
    assert own == "FYI\n\nNoor" and forwarded.endswith("\nCan you sign?")


def test_a_forward_without_a_note_has_no_words_of_the_sender():
    email = read_message(letter(f"{OUTLOOK}Can you sign?", "Subject: FW: Crates"))
    assert (email.forwarded_at, email.own_text) == (0, "")


def test_an_old_record_has_its_whole_latest_text_as_its_own():
    assert Email(author="Noor", text="Yes\n> Old?", new_text="Yes", kind="forward").own_text == "Yes"
