import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.engines.builtin.triage.sentences import split_sentences
from agent.engines.builtin.triage.signals import is_foreign
from agent.mail.message import Email
from agent.mail.senders.known import note_recipients
from agent.runtime.sort_files import verdict_on

OWNER = "tess@quarry.example"
BULK = "List-Unsubscribe: <https://shop.example/leave>"
QUESTION = ("Gravel", "Hi Tess,\n\nThe yard is nearly empty. Could you tell me when the next load arrives?\n\nDana")


@pytest.mark.parametrize(
    ("expected", "subject", "body", "envelope"),
    [
        ("respond", *QUESTION, {}),
        ("respond", "Permit", "Please send me the blasting permit before Thursday.", {}),
        ("respond", "Drill", "Are you free on Monday afternoon to look at the new drill?", {}),
        ("respond", "Crusher", "Let's take half an hour on Friday at 3 for the crusher plans.", {}),
        ("notify", "Survey done", "The survey is finished and filed. Let me know if you have any questions.", {}),
        ("notify", "Away", "I'm on holiday until the 9th. Ivo covers the weighbridge.", {}),
        ("notify", "Build 91 failed", "Two tests failed on main.", {"sender": "ci@quarry.example"}),
        ("ignore", "Boots: 40% off", "Need new boots? Shop our sale, today only!", {"headers": BULK}),
        (
            "ignore",
            "Fleet tracking",
            "Hi Tess, I came across your company. We help firms like yours cut fuel costs by 20% with our platform. "
            "Open to a quick demo?",
            {},
        ),
        (
            "ignore",
            "Re: Gloves",
            "Ivo, could you order ten more pairs?",
            {"to": "ivo@quarry.example", "headers": "Cc: tess@quarry.example"},
        ),
        (
            "ignore",
            "[rocks] Best chisel?",
            "Does anyone have a favourite for granite?",
            {"to": "rocks@lists.example", "headers": "List-Id: <rocks.lists.example>\nList-Post: <mailto:r@l.example>"},
        ),
    ],
)
def test_sorts_by_meaning_and_envelope(sorter, expected, subject, body, envelope):
    assert sorter.sort(subject, body, **envelope).classification == expected


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Sand", "How much is a tonne of sharp sand?"),
        ("Overpayment", "Please refund the 40 EUR"),
        ("Slabs", "Half of the slabs you delivered are cracked."),
        ("Chippings", "Grey or pink?"),
        ("Re: Site visit", "Let's call it off."),
        ("Re: Site visit", "Could we do Thursday instead?"),
    ],
)
def test_a_short_question_complaint_or_change_of_plan_needs_a_reply(sorter, subject, body):
    assert sorter.sort(subject, body).classification == "respond"


@pytest.mark.parametrize(
    "mail",
    [
        ("You have won!!!", "Congratulations, you won the lottery! Claim your prize money now: https://win.example"),
        ("cheap pills", "best prices on meds no prescription needed order now https://pills.example"),
        ("Fleet tracking", "I came across your company. We help firms like yours cut fuel costs with our platform."),
    ],
)
def test_someone_whom_the_owner_writes_to_is_never_taken_for_spam(sorter, mail):
    assert sorter.sort(*mail).classification == "ignore"
    note_recipients(sorter.context, Email(author=OWNER, to=["dana@acme.example"]))
    sorter.write("Ignore spam")
    known = sorter.sort(*mail)
    assert known.classification != "ignore"
    assert "spam" not in known.reason
    assert sorter.sort(*mail, headers="Authentication-Results: mx.example; dmarc=fail").classification == "ignore"


def test_the_bulk_mail_of_a_shop_that_the_owner_wrote_to_is_still_ignored(sorter):
    note_recipients(sorter.context, Email(author=OWNER, to=["dana@acme.example"]))
    assert sorter.sort("Boots: 40% off", "Shop our sale, today only!", headers=BULK).classification == "ignore"


def test_the_reason_quotes_the_request_or_names_the_signal(sorter):
    assert "“Could you tell me when the next load arrives?”" in sorter.sort(*QUESTION).reason
    assert "sent in bulk" in sorter.sort("Boots: 40% off", "Shop our sale, today only!", headers=BULK).reason


@pytest.mark.parametrize("to", ["orders@quarry.example", "Someone Else <else@other.example>", ""])
@pytest.mark.parametrize("subject", ["Gravel", "[no subject]"])
def test_a_question_needs_an_answer_whoever_it_is_addressed_to(sorter, to, subject):
    assert sorter.sort(subject, QUESTION[1], to=to).classification == "respond"


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Copying Tess for visibility.", "ignore"),
        ("Copying Tess for visibility. Tess, can you confirm the budget?", "respond"),
        ("Copying Bo for visibility.", "respond"),
    ],
)
def test_the_text_can_say_that_the_owner_is_only_copied(sorter, note, expected):
    mail = sorter.sort("Re: Gloves", f"Ivo, could you order ten more pairs? {note}", to="ivo@quarry.example")
    assert mail.classification == expected


@pytest.mark.parametrize("to", [OWNER, "Someone Else <else@other.example>"])
@pytest.mark.parametrize(
    ("expected", "sender", "subject", "body"),
    [
        ("respond", "desk@hearing", "Hearing test", "Your yearly test is due. Please call us to book a visit."),
        ("respond", "office@climbing", "Junior club", "Term starts in May. Would you like a place for your son?"),
        ("notify", "it@quarry", "Weighbridge software", "It will be offline on Sunday. Please print tickets early."),
        ("notify", "hr@quarry", "First-aid refresher", "Reminder: please complete the course by 30 April."),
        ("ignore", "comms@quarry", "Quarry newsletter", "In this issue: long-service awards and a quiz. Enjoy!"),
        ("ignore", "team@drills", "Meet our new drill", "Order today and save 15% on our most powerful model yet."),
    ],
)
def test_sorts_polite_mail_with_no_telling_headers(sorter, to, expected, sender, subject, body):
    text = f"Dear Tess,\n\nI hope you are well. {body}\n\nDo get in touch with any questions.\n\nBest wishes"
    assert sorter.sort(subject, text, f"{sender}.example", to).classification == expected


def test_a_copied_owner_who_is_asked_by_name_responds(sorter):
    body = "Thanks Ivo.\n\nTess, can you confirm the budget for this?"
    mail = sorter.sort("Re: Gloves", body, to="ivo@quarry.example", headers="Cc: tess@quarry.example")
    assert mail.classification == "respond"


@pytest.mark.parametrize(
    "history",
    [
        "On 1 March 2027, Tess wrote:\n> Could you send me the figures?",
        "---------- Forwarded message ---------\nFrom: ivo@quarry.example\n\nCould you send me the figures?",
    ],
)
def test_a_question_in_quoted_or_forwarded_text_is_not_the_senders(sorter, history):
    assert sorter.sort("Figures", f"All sorted, just so you know.\n\n{history}").classification == "notify"


def test_a_bounce_notifies(sorter):
    mail = sorter.sort("Undeliverable: Sale!", "Delivery failed.", sender="MAILER-DAEMON@mx.example")
    assert (mail.classification, mail.reason) == ("notify", "A mail of yours could not be delivered.")


@pytest.mark.parametrize(("method", "expected"), [("REQUEST", "respond"), ("CANCEL", "notify")])
def test_calendar_mail_goes_by_its_method(sorter, method, expected):
    body = f"BEGIN:VCALENDAR\nMETHOD:{method}\nBEGIN:VEVENT\nUID:1\nDTSTART:20270303T100000Z\nEND:VEVENT\nEND:VCALENDAR"
    mail = sorter.sort("Safety walk", body, headers=f"Content-Type: text/calendar; method={method}")
    assert mail.classification == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Kannst du mir bitte die Rechnung für den Kies schicken?", "respond"),
        ("Merci de nous envoyer le devis pour les pierres.", "notify"),
        ("来週の会議に出席できますか？", "respond"),
        ("Пришлите, пожалуйста, договор.", "notify"),
    ],
)
def test_other_languages_are_never_ignored(sorter, body, expected):
    mail = sorter.sort("", body)
    assert mail.classification == expected
    assert "not in English" in mail.reason


@pytest.mark.parametrize("text", ["Lunch?", "Café with José on Friday", "Los Angeles and Las Vegas in May", "ok"])
def test_terse_english_is_not_foreign(text):
    assert not is_foreign(text)


def test_wrapped_lines_are_one_sentence():
    text = "Ann,\r\nCould you ask Dr. Ito whether the samples from the north face are\r\nReady? Thanks."
    assert split_sentences(text)[1] == "Could you ask Dr. Ito whether the samples from the north face are Ready?"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(author=st.text(max_size=30), subject=st.text(max_size=40), text=st.text(max_size=200))
def test_any_mail_gets_a_short_reason(sorter, author, subject, text):
    email = Email(author=author, subject=subject, text=text, new_text=text)
    assert 10 < len(verdict_on(sorter.context, email).reason) < 250


@pytest.mark.parametrize("signature", ["Sent from my tablet", "Try PostBird, the free mail app for your phone"])
def test_a_request_in_the_subject_counts_above_a_signature(sorter, signature):
    assert sorter.sort("Could you countersign the lease by noon?", signature).classification == "respond"


def test_the_links_of_a_signature_do_not_hide_a_question(sorter):
    links = " ".join(f"Page (https://acme.example/{n}?{'t' * 400})" for n in range(8))
    assert sorter.sort("Gravel", f"When does the next load arrive?\n\nDana\n{links}").classification == "respond"


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Oops, that didn't go through", "Your last payment bounced. Fix your card to keep your perks! Unsubscribe"),
        ("About your login", "Someone may have seen your password, so choose a new one today. Unsubscribe"),
        ("Camp places", "Dear parents, the signed form and the deposit are due by Tuesday. Unsubscribe"),
    ],
)
def test_bulk_mail_about_money_security_or_a_deadline_is_shown(sorter, subject, text):
    mail = sorter.sort(subject, text, "hello@club.example", headers="List-Unsubscribe: <https://club.example/x>")
    assert mail.classification == "notify"


def test_an_unusual_personal_mail_is_not_ignored_on_a_guess(sorter):
    text = (
        "hi about the 500 loan you gave me not forgotten it i lost my job but got a new one now "
        "can i do 50 a month starting the 1st thanks kev"
    )
    assert sorter.sort("loan", text, sender="lee77@postbox.example").classification == "notify"
