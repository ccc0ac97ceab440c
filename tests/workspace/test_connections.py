"""What is typed in Settings is there at the next start, and no secret is in the workspace."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from agent import InputError, ServiceError, Settings
from agent.runtime.connections import with_last_workspace
from agent.visitors import Visitors
from tests.support.keyring import kept_secrets
from tests.support.mail import MEETING, REVIEW, raw_mail
from tests.support.radicale import PASSWORD, Radicale
from tests.support.servers import free_port


@pytest.fixture
def caldav():
    return {"caldav_url": f"http://127.0.0.1:{free_port()}/", "caldav_username": "noor", "caldav_password": PASSWORD}


def visiting(**settings):
    return closing(Visitors(Settings(**settings)).visit("local", hosted=False))


def test_a_calendar_is_still_connected_after_a_restart(workspace, make_assistant, tmp_path):
    with Radicale(tmp_path) as server:
        with visiting(workspace=workspace) as visitor:
            visitor.change(**server.settings)
        assistant = make_assistant(workspace=workspace)
        assistant.decide(assistant.receive(MEETING)[0].approval.id, {"type": "accept"})
        assert len(server.events()) == 1
    assert PASSWORD not in repr(assistant.context.storage.store.search((), limit=10_000))


@pytest.mark.parametrize("secret", ["caldav_password", "calendar"])
def test_a_calendar_that_lacks_its_secret_is_never_free_time(secret, caldav, make_assistant):
    typed = caldav if secret == "caldav_password" else {"calendar": f"{caldav['caldav_url']}private-4711.ics"}
    with visiting() as visitor:
        visitor.change(**typed)
        assert kept_secrets() == []
        visitor.save_as_workspace("home")
    assert kept_secrets() == [typed[secret]]
    assert typed[secret].encode() not in b"".join(file.read_bytes() for file in Path("home").iterdir())
    shutil.rmtree("keyring")
    [mail] = make_assistant(workspace="home").receive(MEETING)
    assert (mail.status, f"STEWARD_{secret.upper()}" in mail.outcome) == ("failed", True)
    assert make_assistant(workspace="home", **{secret: typed[secret]}).context.settings.missing_secrets == ()
    with visiting(workspace="home") as visitor:
        visitor.change(city="Ghent")
        with pytest.raises(ServiceError, match="missing"):
            visitor.assistant.context.agenda.check()
        visitor.change(**typed)
    assert make_assistant(workspace="home").context.settings.missing_secrets == ()


def test_with_no_keyring_the_variable_is_named(caldav, monkeypatch):
    monkeypatch.setenv("TEST_KEYRING", "")
    with visiting(workspace="home") as visitor:
        visitor.change(**caldav)
        assert visitor.unkept == ["caldav_password"]


def test_a_password_goes_only_to_the_server_that_it_was_given_for(caldav, make_assistant):
    with visiting(workspace="home") as visitor:
        visitor.change(**caldav)
    other = f"{caldav['caldav_url']}other/"
    assert not make_assistant(workspace="home", caldav_url=other).context.settings.caldav_password
    with visiting(workspace="home") as visitor:
        visitor.change(caldav_url=other)
    assert kept_secrets() == []


def test_what_a_variable_gave_is_not_remembered(caldav, make_assistant):
    with visiting(workspace="home", **caldav) as visitor:
        visitor.change(city="Ghent", **caldav)
    assert (make_assistant(workspace="home").context.settings.caldav_url, kept_secrets()) == ("", [])


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"delivery": "send"}, "Connect a mailbox first"),
        ({"delivery": "drafts"}, "Connect a mailbox first"),
        ({"caldav_url": "https://noor:secret@127.0.0.1/"}, "its own field"),
        ({"aliases": "noor"}, "list addresses"),
    ],
)
def test_settings_that_cannot_work_are_refused(values, advice):
    with visiting() as visitor, pytest.raises(InputError, match=advice):
        visitor.change(**values)


def test_an_existing_workspace_is_opened_and_is_the_one_for_the_next_start(make_assistant):
    make_assistant(workspace="home").receive(REVIEW)
    with visiting() as visitor:
        with pytest.raises(InputError, match="no workspace in that folder"):
            visitor.open_workspace("hmoe")
        visitor.open_workspace("home")
        assert len(visitor.assistant.pending()) == 1
    assert with_last_workspace(Settings()).workspace == str(Path("home").absolute())
    assert with_last_workspace(Settings(hosted=True)).workspace == ""


def test_mail_from_an_alias_is_the_owners_own(make_assistant):
    assistant = make_assistant(aliases="N.Haddad@old.example, noor@club.example")
    raw = raw_mail("Plan", "Could you review the plan?", "n.haddad@old.example", To="ines@quarry.example")
    assert assistant.receive(raw)[0].reason == "You wrote this to someone else."


def test_an_alias_is_not_taken_for_someone_using_the_owners_name(make_assistant):
    raw = raw_mail("Note", "Could you review the plan?", "Noor Haddad <noor@club.example>")
    assert make_assistant().receive(raw)[0].warnings
    assert not make_assistant(aliases="noor@club.example").receive(raw)[0].warnings
