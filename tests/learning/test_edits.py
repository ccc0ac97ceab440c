import pytest

from tests.support.mail import edit, raw_mail

PROMISE = "I'll review the plan and send you my comments by Friday."
DRAFT = f"Hi Ines,\n\nThanks for your message. {PROMISE}\n\nBest,\nNoor"


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("Hi Ines,", "Hello Ines Duarte!", ["greeting=Hello {name}!"]),
        ("Hi Ines,", "Dear Ms Duarte,", ["greeting=Dear Ms Duarte,"]),
        ("Hi Ines,", "Hi Nessa,", ["greeting=Hi Nessa,"]),
        ("Hi Ines,\n\n", "", ["greeting="]),
        ("Best,\nNoor", "Cheers,\nN", ["sign_off=Cheers,\nN"]),
        ("Best,\nNoor", "Love,\nNoor", ["sign_off=Love,\nNoor"]),
        ("\n", "\r\n", []),
        ("Thanks for your message. ", "", ["avoid_phrase=Thanks for your message."]),
        (
            PROMISE,
            f"{PROMISE} Let me know if you have any questions.",
            ["add_phrase=Let me know if you have any questions."],
        ),
        (PROMISE, f"{PROMISE} The budget is 40k and Priya has agreed to it, as has the whole of the board.", []),
        (PROMISE, f"{PROMISE} I look forward to Lisbon. Have a good weekend!", []),
        ("Friday", "Monday", []),
        (f"Thanks for your message. {PROMISE}", "Will do by Friday.", ["length=short"]),
        (DRAFT, "On it.", ["length=short"]),
        (
            DRAFT,
            "Hey Ines,\n\nSure, will do!\n\nCheers,\nNoor",
            ["greeting=Hey {name},", "sign_off=Cheers,\nNoor", "length=short", "tone=casual"],
        ),
        (
            f"Thanks for your message. {PROMISE}",
            "Thank you for the plan. I will study it, and I would be pleased to comment by Friday.",
            ["tone=formal"],
        ),
    ],
)
def test_an_edited_reply_teaches_style_and_never_a_fact(room, old, new, rules):
    room.teach("write_email", "edit", proposed={"content": DRAFT}, final={"content": DRAFT.replace(old, new)})
    assert room.rules() == rules


def test_striking_out_a_learned_phrase_unlearns_it(room):
    room.tell("say that I look forward to it")
    proposed = DRAFT.replace(PROMISE, f"{PROMISE} I look forward to it.")
    room.teach("write_email", "edit", proposed={"content": proposed}, final={"content": DRAFT})
    assert room.rules() == ["avoid_phrase=I look forward to it."]


def edit_invitation(room, at="07T09:00", to=None, answer="edit", **changes):
    proposed = {"subject": "Roadmap", "start": f"2031-03-{at}+00:00", "duration_minutes": 45}
    room.teach(
        "schedule_meeting",
        answer,
        proposed=proposed,
        final={**proposed, "start": f"2031-03-{to or at}+00:00", **changes},
    )


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"duration_minutes": 30}, ["minutes=30"]),
        ({"duration_minutes": 240}, []),
        ({"subject": "Ines / Noor: Roadmap"}, ["title={name} / Noor: {subject}"]),
        ({"subject": "[Sync] Roadmap"}, ["title=[Sync] {subject}"]),
        ({"subject": "Roadmap and Lisbon budget"}, []),
        ({"to": "07T10:00"}, []),
        ({"to": "10T15:00"}, []),
        ({"to": "07T15:00"}, ["earliest=12:00"]),
        ({"at": "07T15:00", "to": "07T09:00"}, ["latest=12:00"]),
    ],
)
def test_one_edited_invitation_teaches_only_what_is_clear(room, changes, rules):
    edit_invitation(room, **changes)
    assert room.rules() == rules


@pytest.mark.parametrize("title", ["Budget review for the northern depots", "Northern budget review"])
def test_a_shortened_title_teaches_short_titles(assistant, title):
    text = "Could we meet on {} at 2pm?"
    assistant.receive(raw_mail(title, text.format("Thursday")))
    assistant.decide(assistant.pending()[0].id, edit(subject="Budget review"))
    assistant.wait()
    assistant.receive(raw_mail("Hiring plan for the summer season", text.format("Friday")))
    assert assistant.pending()[-1].args["subject"] == "Hiring plan"


def test_two_moves_off_a_weekday_free_it(room):
    edit_invitation(room, "07T09:00", "10T09:00")
    edit_invitation(room, "14T09:00", "13T09:00")
    assert room.rules() == ["avoid_day=Friday"]


def test_two_moves_off_one_date_or_around_an_accepted_meeting_do_not(room):
    edit_invitation(room, "07T09:00", "10T09:00")
    edit_invitation(room, "07T09:00", "11T09:00")
    edit_invitation(room, "14T11:00", answer="accept")
    edit_invitation(room, "21T09:00", "20T09:00")
    assert room.rules() == []


def test_two_moves_to_later_hours_set_the_earliest(room):
    edit_invitation(room, "05T09:00", "05T10:30")
    edit_invitation(room, "06T09:30", "06T10:00")
    assert room.rules() == ["earliest=10:00"]
