from concurrent.futures import ThreadPoolExecutor

import pytest

from agent import InputError, ServiceError, Settings
from agent import visitors as hosting
from agent.runtime.doctor import examine
from agent.runtime.traces import Run
from agent.visitors import GUEST_FIELDS, Visitors, is_exposed
from agent.workshop.evaluate import run_cases
from agent.workshop.forks import fork_mail
from agent.workshop.setups import sample_cases
from tests.support.mail import NOTICE, QUESTION, REVIEW
from tests.support.model_server import READY, ModelServer

KEY, PASSWORD = "sk-of-the-host", "kite-Lantern-9"
NOTIFY = {"classification": "notify", "reason": "It is news."}


@pytest.fixture
def demo(model_server, monkeypatch):
    """The key comes from the environment, from where any copy of the settings could pick it up again."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", model_server.url)
    model_server.script("MailReading", NOTIFY)
    return Visitors(Settings(visitor_model_calls=3))


@pytest.mark.parametrize(
    ("address", "headers", "exposed"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, False),
        ("::1", {"Host": "[::1]:8501"}, False),
        ("localhost", {"Host": "127.0.0.1"}, False),
        ("", {"Host": "localhost"}, True),
        ("0.0.0.0", {"Host": "localhost"}, True),
        ("127.0.0.1", {"host": "steward.example"}, True),
        ("127.0.0.1", {"Host": "localhost.steward.example"}, True),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "192.0.2.7"}, True),
        ("127.0.0.1", {"Host": "localhost", "Forwarded": "for=192.0.2.7"}, True),
        ("127.0.0.1", {"Host": "localhost", "X-Real-IP": "192.0.2.7"}, True),
    ],
)
def test_what_counts_as_beyond_loopback(address, headers, exposed):
    assert is_exposed(address, headers) is exposed


@pytest.mark.parametrize(
    "personal",
    [{"workspace": "work"}, {"calendar": "my.ics"}, {"mail_provider": "gmail"}]
    + [{name: "127.0.0.1"} for name in ("imap_host", "smtp_host", "caldav_url")],
)
def test_real_data_needs_a_login_beyond_loopback_and_no_password_opens_nothing(personal, monkeypatch):
    monkeypatch.setattr(hosting, "LOGIN_PAUSE", 0)
    everyone = Visitors(Settings(**personal))
    assert not everyone.needs_login("token", hosted=False)
    with pytest.raises(InputError, match="Log in"):
        everyone.visit("token", hosted=True)
    with pytest.raises(InputError, match="not the password"):
        everyone.log_in("")


def test_each_login_has_its_own_token_and_all_share_the_workspace():
    everyone = Visitors(Settings(workspace="work", password=PASSWORD))
    laptop, phone = everyone.log_in(PASSWORD), everyone.log_in(PASSWORD)
    assert laptop != phone
    assert everyone.needs_login("owner", hosted=False)
    owner = everyone.visit(laptop, hosted=True)
    assert owner is everyone.visit(phone, hosted=True)
    assert not owner.is_guest
    owner.close()


def test_guests_share_nothing_with_each_other_or_with_a_local_visitor():
    everyone = Visitors(Settings())
    everyone.visit("ann", hosted=False).assistant.receive(NOTICE)
    everyone.visit("bob", hosted=True).assistant.receive(NOTICE)
    assert not everyone.visit("ann", hosted=True).assistant.pending()
    assert everyone.visit("bob", hosted=True).assistant.pending()


def test_a_guest_changes_only_who_they_are_and_when_they_work(demo):
    guest = demo.visit("guest", hosted=True)
    harmless = {"owner", "timezone", "city", "working_days", "day_start", "day_end", "judge_drafts", "judge_chat"}
    harmless |= {"builtin_engine", "builtin_triage"}
    assert harmless == GUEST_FIELDS
    for name in Settings.model_fields.keys() - harmless:
        with pytest.raises(InputError, match="hosted demo"):
            guest.change(city="Ghent", **{name: "1"})
    with pytest.raises(InputError, match="Europe/Berlin"):
        guest.change(timezone="../UTC")
    assert guest.assistant.context.settings == demo.settings
    guest.change(city="Ghent")
    assert guest.assistant.context.settings.city == "Ghent"


def test_the_key_does_not_follow_a_change_of_address(demo, model_server):
    visitor = demo.visit("local", hosted=False)
    visitor.assistant.receive(REVIEW)
    with ModelServer() as other:
        other.script("MailReading", NOTIFY)
        visitor.change(base_url=other.url)
        visitor.change(city="Ghent")
        visitor.replace_assistant(visitor.assistant.context.settings)
        visitor.assistant.receive(REVIEW)
        fork_mail(visitor.assistant.context, *only_run(visitor), None, None, with_memory=True)
    assert [request["authorization"] for request in model_server.requests] == [f"Bearer {KEY}"]
    assert [request["authorization"] for request in other.requests] == ["Bearer none"] * 2


def only_run(visitor):
    return visitor.assistant.context.storage.table("runs", Run).all()


def test_the_budget_holds_through_forks_tests_engine_changes_and_reset(demo, model_server):
    guest = demo.visit("guest", hosted=True)
    model_server.script("Ready", READY)
    guest.assistant.receive(REVIEW)
    fork_mail(guest.assistant.context, *only_run(guest), None, None, with_memory=False)
    examine(guest.assistant.context)
    assert guest.assistant.model_calls_left == 0

    guest.change(builtin_engine=True)
    assert guest.assistant.receive(QUESTION)[0].status == "waiting"
    guest.change(builtin_engine=False)
    guest.replace_assistant(guest.assistant.context.settings)
    assert "used up" in guest.assistant.receive(REVIEW)[0].outcome
    with pytest.raises(ServiceError, match="used up"):
        guest.assistant.chat("Tell me a story")
    with pytest.raises(ServiceError, match="used up"):
        run_cases(sample_cases(guest.assistant.context), guest.assistant.context)
    assert len(model_server.requests) == 3
    assert demo.visit("another", hosted=True).assistant.receive(REVIEW)[0].status == "waiting"


def test_calls_at_the_same_time_cannot_overspend(demo, model_server):
    assistant = demo.visit("guest", hosted=True).assistant
    mails = [{"author": "kim@quarry.example", "subject": f"Note {n}", "email_thread": "Hello"} for n in range(12)]
    with ThreadPoolExecutor(12) as pool:
        statuses = [mail.status for [mail] in pool.map(assistant.receive, mails)]
    assert (statuses.count("waiting"), len(model_server.requests)) == (3, 3)


def test_idle_guests_are_released_which_makes_room():
    now = 0
    everyone = Visitors(Settings(idle_minutes=10), clock=lambda: now)
    local = everyone.visit("local", hosted=False)
    guests = [everyone.visit(str(number), hosted=True) for number in range(hosting.MAX_VISITORS - 1)]
    with pytest.raises(InputError, match="full"):
        everyone.visit("late", hosted=True)
    now = 599
    everyone.visit("0", hosted=True)
    assert everyone.release_idle() == 0
    now = 601
    assert everyone.release_idle() == len(guests) - 1
    assert everyone.visit("local", hosted=False) is local
    assert everyone.visit("0", hosted=True) is guests[0]
    assert everyone.visit("1", hosted=True) is not guests[1]
