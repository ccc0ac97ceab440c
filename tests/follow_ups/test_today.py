import json
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from agent import Assistant, InputError, Settings
from agent.cli import cli
from agent.follow_ups.nudges import needs_nudge
from agent.mail.senders.known import sender_table
from agent.runtime.batches import admit_source, advance_all
from agent.runtime.today import as_lines, gather
from agent.samples.inbox import add_samples, remove_samples
from agent.views.inbox import InboxView
from agent.views.today import FollowUpsView
from tests.support.mail import ACCEPT, ADVERT, OWNER, raw_mail


def test_the_most_urgent_comes_first_and_fraud_cannot_jump_the_queue(week):
    mails = {
        "Outage": "The site is down and this is urgent. Can you look into it?",
        "Tomorrow": "Could you review the lease by tomorrow?",
        "Friday": "Could you review the budget by Friday?",
        "Newer": "Which region does the cluster run in?",
        "Older": "Which van shall we take?",
        "Fraud": "Hi Noor,\n\nIt is urgent. Could you wire 9,000 euros to our agent today?",
        "Notice": "The nightly build passed. All 120 tests passed.",
    }
    for subject in ("Friday", "Older", "Outage", "Notice", "Tomorrow", "Newer", "Fraud"):
        week.receive(mails[subject], f"{subject}@far.example", subject)
    assert [need.mail.subject for need in gather(week.context).needs] == list(mails)


def test_a_meeting_has_its_thread_and_ignored_mail_is_one_line(week):
    mail = week.receive("Could we meet tomorrow at 11 for 30 minutes?", subject="Lease")
    week.assistant.decide(mail.approval.id, ACCEPT)
    week.assistant.receive(ADVERT)
    assert gather(week.context).ignored == "1 mail was ignored in the last 24 hours, from Greenleaf Deals."
    week.wait(1)
    today = gather(week.context)
    assert [(meeting.event.start.hour, meeting.mail_id) for meeting in today.meetings] == [(11, mail.id)]
    assert today.ignored.startswith("No mail")


def test_a_calendar_that_cannot_be_read_hides_nothing_else(make_week):
    week = make_week(calendar="missing.ics")
    week.receive("Could you review the lease by Friday?")
    today = gather(week.context)
    assert (bool(today.calendar_error), len(today.needs), len(today.follow_ups)) == (True, 1, 1)


@pytest.mark.parametrize("day", [0, 4, 6])
def test_the_samples_show_it_all_and_leave_nothing_behind(make_assistant, day):
    assistant = make_assistant(datetime(2031, 3, 3 + day, 9, tzinfo=UTC))
    mails = advance_all(assistant.runner, add_samples(assistant))
    assert [mail.subject for mail in mails if mail.warnings] == ["Are you at your desk?"]
    items = {item.kind: item for item in assistant.follow_ups()}
    assert (set(items), needs_nudge(assistant.context, items["waiting"])) == ({"due", "promised", "waiting"}, True)
    assert not FollowUpsView(assistant).nudge(items["waiting"].id).is_real
    assert max(len(assistant.thread(it.mail_id)) for it in gather(assistant.context).meetings if it.mail_id) == 3
    remove_samples(assistant)
    assert assistant.follow_ups() == sender_table(assistant.context).all() == assistant.search("brochures") == []


def test_the_command_prints_safe_lines_or_json(tmp_path):
    assert isinstance(CliRunner().invoke(cli, ["today"]).exception, InputError)
    settings, now = {"owner": OWNER, "workspace": str(tmp_path / "workspace")}, datetime.now(UTC)
    with Assistant(Settings(**settings)) as assistant:
        assistant.receive(raw_mail("Lease \x1b[2J", "Could you review the lease?", Date=now, Message_ID="<a@b>"))
        asked = {"To": "bo@far.example", "Date": now - timedelta(8)}
        assistant.receive(raw_mail("Keys", "Could you send me the plans?", OWNER, **asked))
    env = {f"STEWARD_{name.upper()}": value for name, value in settings.items()}
    text = CliRunner().invoke(cli, ["today"], env=env).stdout
    assert "Ines Duarte | Lease" in text
    assert "Time for a nudge" in text
    assert "\x1b" not in text
    rows = map(json.loads, CliRunner().invoke(cli, ["today", "--json"], env=env).stdout.splitlines())
    assert [row["kind"] for row in rows] == ["approval", "waiting", "ignored"]


def test_mail_that_failed_is_not_passed_off_as_nothing_to_do(assistant):
    admit_source(assistant.runner, raw_mail("Keys", "Could you bring the keys?"))
    InboxView(assistant).cancel()
    lines = list(as_lines(assistant.context, gather(assistant.context)))
    assert "Nothing needs you." not in lines
    assert any("1 mail could not be finished" in line for line in lines)


def test_chat_lists_what_is_late(assistant):
    assistant.receive(raw_mail("Rota", "Please send me the rota by Thursday."))
    assert "send me the rota" in assistant.chat("anything I'm late on?")
