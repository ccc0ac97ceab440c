import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from email.utils import format_datetime

import icalendar
import pytest

from agent import Assistant, InputError, Settings
from agent.scheduling.invitations import invitation_ics
from agent.views.approvals import ApprovalsView
from tests.support.mail import (
    ACCEPT,
    ADVERT,
    IGNORE,
    MEETING,
    NOTICE,
    NOW,
    OWNER,
    QUESTION,
    REVIEW,
    edit,
    raw_mail,
    respond,
)


def only(assistant):
    [approval] = assistant.pending()
    return approval


def text_of(message):
    return message.get_body(("plain",)).get_content()


def busy(path, *spans):
    events = "".join(f"BEGIN:VEVENT\nUID:{a}\nDTSTART:{a}\nDTEND:{b}\nSUMMARY:Offsite\nEND:VEVENT\n" for a, b in spans)
    path.write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
    return path


def test_each_class_stops_where_it_should(assistant):
    mails = [assistant.receive(raw)[0] for raw in (REVIEW, NOTICE, ADVERT)]
    assert [(m.classification, m.status) for m in mails] == [
        ("respond", "waiting"),
        ("notify", "waiting"),
        ("ignore", "done"),
    ]
    assert all(mail.reason for mail in mails)
    assert [approval.action for approval in assistant.pending()] == ["write_email", "notify"]
    assert assistant.sent() == []


def test_a_meeting_is_an_invitation_and_then_a_reply(assistant):
    [mail] = assistant.receive(MEETING)
    invitation = only(assistant)
    assert (invitation.action, invitation.mail_id) == ("schedule_meeting", mail.id)
    assert (invitation.args["start"][:10], invitation.args["duration_minutes"]) == ("2031-03-06", 45)
    assistant.decide(invitation.id, ACCEPT)
    reply = only(assistant)
    assert all(word in reply.args["content"] for word in ("Thursday", "45"))
    assert [check for check in reply.details["checks"] if check["objection"]] == []
    assistant.decide(reply.id, ACCEPT)

    invite, answer = assistant.sent()
    [part] = [part for part in invite.walk() if part.get_content_type() == "text/calendar"][:1]
    calendar = icalendar.Calendar.from_ical(part.get_content())
    assert (calendar["METHOD"], calendar.events[0].start) == (
        "REQUEST",
        datetime.fromisoformat(invitation.args["start"]),
    )
    assert answer["In-Reply-To"] == mail.message_id
    assert assistant.receive(MEETING)[0].outcome == "Invited · Replied"
    assert assistant.pending() == []


def test_with_no_time_named_no_time_is_offered_or_booked(assistant):
    assistant.receive(raw_mail("Catch-up", "Hi Noor,\n\nWhen would you be free for a call about the budget?\n\nInes"))
    assert only(assistant).action == "write_email"
    assert "March" not in only(assistant).args["content"]
    assert assistant.context.agenda.events(NOW, NOW + timedelta(30)) == []


def test_an_invitation_answers_the_question_that_asked_for_it(assistant):
    assistant.receive(raw_mail("Kiln", "Hi Noor,\n\nMight we sit down on Thursday at 2? Who signs the order?\n\nInes"))
    assistant.decide(only(assistant).id, ACCEPT)
    assert only(assistant).args["content"] == "Ines writes: “Who signs the order?”"
    assistant.decide(only(assistant).id, respond("Dana does"))
    assert all(words in only(assistant).args["content"] for words in ("works for me", "Dana does"))
    assert "get back to you" not in only(assistant).args["content"]


def test_a_time_that_has_passed_is_pointed_out(assistant):
    sent = format_datetime(NOW - timedelta(7))
    assistant.receive(raw_mail("Kiln", "Hi Noor,\n\nCan we meet tomorrow at 10?\n\nInes", Date=sent))
    assert "has passed" in only(assistant).details["notice"]


def test_a_file_is_listed_by_date_and_returned_in_its_own_order(assistant):
    days = {"middle": 2, "newest": 1, "oldest": 3}
    raws = [raw_mail(name, "Noted.", Date=format_datetime(NOW - timedelta(ago))) for name, ago in days.items()]
    mails = assistant.receive(b"".join(b"From x Tue Mar  4 10:00:00 2031\n" + raw + b"\n" for raw in raws))
    assert [mail.subject for mail in mails] == list(days)
    assert [mail.subject for mail in assistant.context.mails.all()] == ["oldest", "middle", "newest"]


def test_two_waiting_invitations_take_two_slots_and_ignoring_frees_one(assistant):
    assistant.receive(MEETING)
    assistant.receive(MEETING.replace(b"oadmap", b"etro"))
    first, second = assistant.pending()
    starts = [datetime.fromisoformat(approval.args["start"]) for approval in (first, second)]
    assert abs(starts[0] - starts[1]) >= timedelta(minutes=45)
    assistant.decide(first.id, IGNORE, just_once=True)
    assert [event.start for event in assistant.context.agenda.events(NOW, NOW + timedelta(7))] == starts[1:]


def test_a_slot_lost_meanwhile_is_proposed_again_and_not_sent(make_assistant, tmp_path):
    assistant = make_assistant(calendar=busy(tmp_path / "a.ics"))
    assistant.receive(MEETING)
    busy(tmp_path / "a.ics", ("20310306T000000Z", "20310306T130000Z"))
    assistant.decide(only(assistant).id, ACCEPT)
    again = only(assistant)
    assert assistant.sent() == []
    assert again.args["start"] >= "2031-03-06T13:00"
    assert "Offsite" in again.details["notice"]


def test_an_unreadable_calendar_is_an_error_until_it_is_mended(make_assistant, tmp_path):
    assistant = make_assistant(calendar=tmp_path / "a.ics")
    [mail] = assistant.receive(MEETING)
    assert (mail.status, assistant.pending()) == ("failed", [])
    assert "calendar" in mail.outcome.lower()
    busy(tmp_path / "a.ics")
    assistant.retry(mail.id)
    assert only(assistant).action == "schedule_meeting"


@pytest.mark.parametrize(
    ("changes", "start"),
    [
        ({"preferred_day": "2031-03-07", "start_time": 14}, "2031-03-07T14:00:00+01:00"),
        ({"preferred_day": "2031-03-07T00:00:00", "start_time": "1430"}, "2031-03-07T14:30:00+01:00"),
        ({"start_time": 930}, "2031-03-06T09:30:00+01:00"),
        ({"start": "2031-04-07 10:00"}, "2031-04-07T10:00:00+02:00"),
    ],
)
def test_an_invitation_can_be_edited_as_agent_inbox_does(make_assistant, changes, start):
    assistant = make_assistant(timezone="Europe/Berlin")
    assistant.receive(MEETING)
    invitation = only(assistant)
    as_text = {"attendees": json.dumps(invitation.args["attendees"]), "duration_minutes": "20"}
    assistant.decide(invitation.id, edit(**as_text, **changes))
    [event] = assistant.context.agenda.events(NOW, NOW + timedelta(60))
    assert (event.start.isoformat(), event.end - event.start, event.state) == (start, timedelta(minutes=20), "booked")


@pytest.mark.parametrize(
    ("raw", "answer", "why"),
    [
        (MEETING, edit(start="soon"), "Write start as"),
        (MEETING, edit(start="2020-01-01T10:00Z"), "passed"),
        (MEETING, edit(duration_minutes="0"), "duration_minutes"),
        (MEETING, edit(attendees="nobody"), "address"),
        (MEETING, edit(lenght=20), "lenght"),
        (REVIEW, edit(content="  "), "The reply is empty"),
        (REVIEW, edit(to="not an address"), "address"),
        (REVIEW, edit(subject="Hi\nBcc: spy@example.com"), "one line"),
        (REVIEW, {"type": "edit", "args": "shorter"}, "has the form"),
        (REVIEW, respond(" "), "Write what"),
        (REVIEW, respond("x" * 4001), "4,000"),
        (REVIEW, "yes", "types"),
        (QUESTION, ACCEPT, "response, ignore"),
        (NOTICE, edit(), "accept, response, ignore"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_is_explained_and_the_approval_stays_open(assistant, raw, answer, why):
    assistant.receive(raw)
    approval = only(assistant)
    with pytest.raises(InputError, match=why):
        assistant.decide(approval.id, answer)
    assert (only(assistant), assistant.sent()) == (approval, [])


def test_many_clicks_send_once_and_never_answer_the_next_approval(assistant):
    assistant.receive(MEETING)
    invitation = only(assistant)
    with ThreadPoolExecutor(8) as pool:
        clicks = [pool.submit(assistant.decide, invitation.id, ACCEPT) for _ in range(8)]
    assert sum("already been decided" in str(click.exception()) for click in clicks) == 7
    assert (len(assistant.sent()), only(assistant).action) == (1, "write_email")
    with pytest.raises(InputError, match="not waiting"):
        assistant.decide("no-such-id", ACCEPT)


def test_the_owner_is_asked_for_a_fact_and_it_goes_into_the_reply(assistant):
    assistant.receive(QUESTION)
    assert "region" in only(assistant).args["content"]
    assistant.decide(only(assistant).id, respond("It runs in Frankfurt"))
    assistant.decide(only(assistant).id, ACCEPT)
    assert "It runs in Frankfurt" in text_of(assistant.sent()[0])


def test_a_notification_can_be_seen_or_turned_into_a_reply(assistant):
    assistant.receive(NOTICE)
    assistant.decide(only(assistant).id, ACCEPT)
    assert (assistant.pending(), assistant.sent()) == ([], [])
    assistant.receive(NOTICE.replace(b"Monday", b"Friday"))
    assistant.decide(only(assistant).id, respond("Enjoy the break"))
    assert "Enjoy the break" in only(assistant).args["content"]


def test_feedback_moves_an_invitation_or_drops_it(assistant):
    assistant.receive(MEETING)
    assistant.decide(only(assistant).id, respond("Make it Friday at 3pm"))
    assert only(assistant).args["start"] == "2031-03-07T15:00:00+00:00"
    assistant.decide(only(assistant).id, respond("Decline"))
    assert only(assistant).action == "write_email"
    assert assistant.context.agenda.events(NOW, NOW + timedelta(30)) == []
    assert "can't make this meeting" in only(assistant).args["content"]


def test_moving_a_mail_withdraws_its_approval(assistant):
    [mail] = assistant.receive(MEETING)
    invitation = only(assistant)
    assistant.correct(mail.id, "ignore", just_once=True)
    assert assistant.pending() == assistant.context.agenda.events(NOW, NOW + timedelta(7)) == []
    with pytest.raises(InputError, match="withdrawn"):
        assistant.decide(invitation.id, ACCEPT)
    assistant.correct(mail.id, "respond", just_once=True)
    assert only(assistant).args == invitation.args


def test_a_newer_message_withdraws_the_draft_and_is_not_buried(assistant):
    [first] = assistant.receive(REVIEW)
    later = {"Date": NOW + timedelta(hours=1), "In_Reply_To": first.message_id}
    [second] = assistant.receive(raw_mail("Re: Contract draft", "Thanks, all sorted now.", **later))
    assert assistant.receive(REVIEW)[0].outcome.startswith("Withdrawn")
    assert only(assistant).mail_id == second.id


@pytest.mark.parametrize(("spans", "answer"), [([], "accept"), ([("20310305T090000Z", "20310305T120000Z")], "decline")])
def test_an_incoming_invitation_gets_an_icalendar_reply(make_assistant, tmp_path, spans, answer):
    assistant = make_assistant(calendar=busy(tmp_path / "a.ics", *spans))
    ics = invitation_ics("u1", "ines@quarry.example", [OWNER], "Audit", NOW + timedelta(1), 30, "", NOW)
    assistant.receive(
        b"From: ines@quarry.example\nSubject: Audit\nContent-Type: text/calendar; method=REQUEST\n\n" + ics
    )
    approval = only(assistant)
    assert approval.args["answer"] == answer
    assistant.decide(approval.id, ACCEPT)
    reply = icalendar.Calendar.from_ical(assistant.context.outbox.table.all()[0].ics)
    assert reply["METHOD"] == "REPLY"
    assert reply.events[0]["ATTENDEE"].params["PARTSTAT"] == {"accept": "ACCEPTED", "decline": "DECLINED"}[answer]


def test_lunch_gets_a_venue_and_a_failed_search_holds_nothing_up(make_assistant):
    lunch = raw_mail("Lunch", "Hi Noor,\n\nShall we have lunch on Thursday?\n\nInes")
    found, offline = make_assistant(city="Port Ellery"), make_assistant(city="Lisbon")
    found.receive(lunch)
    offline.receive(lunch)
    first, *alternatives = only(found).details["venues"]
    assert alternatives and first["address"] in only(found).args["location"]
    assert (only(offline).action, only(offline).args["location"]) == ("schedule_meeting", "")


def test_one_bad_message_is_reported_and_the_rest_go_on(assistant):
    good = {"author": "a@b.example", "to": OWNER, "subject": "Hello", "email_thread": "Could you send the plan?"}
    mails = assistant.receive(f"{json.dumps(good)}\n{{broken\n{json.dumps({**good, 'subject': 'Again'})}\n".encode())
    assert [mail.status for mail in mails] == ["waiting", "unreadable", "waiting"]
    assert "2" in mails[1].subject


def test_the_limit_on_mails_refuses_a_batch_whole(make_assistant):
    assistant = make_assistant(max_mails=2)
    batch = b"".join(b"From x Tue Mar  4 10:00:00 2031\n" + raw + b"\n" for raw in (REVIEW, NOTICE))
    assistant.receive(ADVERT)
    with pytest.raises(InputError, match="more than 2"):
        assistant.receive(batch)
    assert assistant.receive(REVIEW) and assistant.receive(ADVERT)
    assert len(assistant.context.mails) == 2


def test_an_accepted_meeting_follows_its_moves_and_its_cancellation(assistant):
    def arrives(days, method="REQUEST"):
        assistant.receive(invitation_mail("u1", days, method))
        assistant.decide(only(assistant).id, ACCEPT)
        return [event.start for event in assistant.context.agenda.events(NOW, NOW + timedelta(7))]

    assert arrives(1) == [NOW + timedelta(1)]
    assert arrives(2) == [NOW + timedelta(2)]
    assert arrives(2, "CANCEL") == []


@pytest.mark.parametrize(
    "words", ["Don't schedule meetings before 11", "Don't book Thursday, make it Friday at 3", "Don't decline. Later."]
)
def test_feedback_that_only_sounds_like_a_refusal_keeps_the_meeting(assistant, words):
    assistant.receive(MEETING)
    assistant.decide(only(assistant).id, respond(words))
    assert only(assistant).action == "schedule_meeting"


@pytest.mark.parametrize("words", ["No thanks", "decline"])
def test_a_refusal_can_be_taken_back(assistant, words):
    assistant.receive(MEETING)
    assistant.decide(only(assistant).id, respond(words))
    assert only(assistant).action == "write_email"
    assistant.decide(only(assistant).id, respond("Make it Friday at 3pm"))
    assert only(assistant).args["start"] == "2031-03-07T15:00:00+00:00"
    assistant.decide(only(assistant).id, ACCEPT)
    assert "afraid" not in only(assistant).args["content"]


def test_edits_survive_a_lost_slot(make_assistant, tmp_path):
    assistant = make_assistant(calendar=busy(tmp_path / "a.ics"))
    assistant.receive(MEETING)
    busy(tmp_path / "a.ics", ("20310306T000000Z", "20310306T130000Z"))
    assistant.decide(only(assistant).id, edit(subject="Big plans", location="Room 2"))
    assert (only(assistant).args["subject"], only(assistant).args["location"]) == ("Big plans", "Room 2")


def invitation_mail(uid, days, method="REQUEST", hours_ago=0):
    ics = invitation_ics(uid, "ines@quarry.example", [OWNER], "Audit", NOW + timedelta(days), 30, "", NOW)
    sent = format_datetime(NOW - timedelta(hours=hours_ago))
    head = f"From: ines@quarry.example\nSubject: {uid} {method} {days}\nDate: {sent}\n"
    body = ics.replace(b"METHOD:REQUEST", f"METHOD:{method}".encode())
    return f"{head}Content-Type: text/calendar; method={method}\n\n".encode() + body


def test_two_incoming_invitations_do_not_take_one_slot_unseen(assistant):
    assistant.receive(invitation_mail("a", 1))
    assistant.receive(invitation_mail("b", 1))
    for approval in assistant.pending():
        assistant.decide(approval.id, ACCEPT)
    assert (len(assistant.sent()), only(assistant).args["answer"]) == (1, "decline")
    assistant.decide(only(assistant).id, edit(answer="accept"))
    assert len(assistant.sent()) == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("method", "action"), [("REQUEST", "answer_invitation"), ("CANCEL", "notify")])
def test_an_update_or_cancellation_withdraws_the_invitation(assistant, order, method, action):
    for raw in [invitation_mail("a", 1, hours_ago=2), invitation_mail("a", 2, method)][::order]:
        assistant.receive(raw)
    assert (only(assistant).action, assistant.runner.mail(only(assistant).mail_id).subject) == (action, f"a {method} 2")


def test_a_past_invitation_is_only_news(assistant):
    assistant.receive(invitation_mail("a", -30))
    assert only(assistant).action == "notify"


def test_a_withdrawn_draft_can_be_had_again_whatever_the_order_of_arrival(assistant):
    reply = raw_mail("Re: Contract draft", "Here is the file.", In_Reply_To="<contract-draft@quarry.example>")
    assistant.receive(reply)
    [first] = assistant.receive(REVIEW)
    assert first.outcome.startswith("Withdrawn")
    ApprovalsView(assistant).redraft(first.id)
    assert assistant.pending()[-1].mail_id == first.id


def test_the_owners_own_mail_is_not_answered_unless_it_is_to_them(assistant):
    ask = "Could you review the plan by Friday?"
    [to_another] = assistant.receive(raw_mail("Plan", ask, OWNER, To="ines@quarry.example"))
    [to_self] = assistant.receive(raw_mail("Test", ask, OWNER))
    assert (to_another.classification, to_self.classification) == ("ignore", "respond")


def test_tomorrow_in_an_undated_mail_stays_the_same_day():
    clock = [NOW]
    with Assistant(Settings(owner=OWNER, timezone="UTC"), now=lambda: clock[0]) as assistant:
        text = "Could we meet tomorrow at 2pm about the audit?"
        assistant.receive({"author": "ines@quarry.example", "to": OWNER, "subject": "Audit", "email_thread": text})
        clock[0] += timedelta(days=1)
        assistant.decide(only(assistant).id, respond("Make it 20 minutes"))
        assert only(assistant).args["start"] == "2031-03-05T14:00:00+00:00"
