from datetime import time
from pathlib import Path

import pytest

from agent import InputError, Settings
from agent.workshop.cases import read_cases


def test_values_come_from_arguments_then_variables_then_the_env_file(monkeypatch):
    Path(".env").write_text(
        'STEWARD_CITY=Oslo\r\nsteward_model=a\r\nSTEWARD_WORKING_DAYS="Mon, Saturday"\r\nOTHER=1\r\n'
    )
    monkeypatch.setenv("STEWARD_MODEL", "b")
    monkeypatch.setenv("STEWARD_DAY_START", "08:30")
    settings = Settings(day_start="07:00")
    assert (settings.city, settings.model, settings.day_start, settings.working_days) == ("Oslo", "b", time(7), (0, 5))


def test_the_usual_names_work_and_can_be_overridden(monkeypatch):
    assert not Settings().uses_language_model
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-env")
    monkeypatch.setenv("REDDIT_CLIENT_ID", "abc")
    assert (Settings().uses_language_model, Settings().reddit_client_id) == (True, "abc")
    assert not Settings().changed(api_key="").uses_language_model
    assert "sk-from-env" not in repr(Settings())


def test_another_programs_variables_are_not_taken(monkeypatch):
    monkeypatch.setenv("API_KEY", "not ours")
    monkeypatch.setenv("BASE_URL", "http://127.0.0.1:1")
    assert not Settings().uses_language_model


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"owner": "Kim"}, "write it as Name"),
        ({"timezone": "Berlin"}, "Europe/Berlin"),
        ({"working_days": "someday"}, "mon,tue"),
        ({"working_days": [7]}, "working_days"),
        ({"day_start": "18:00"}, "must end after"),
    ],
)
def test_a_wrong_value_says_what_to_write(values, advice):
    with pytest.raises(InputError, match=advice):
        Settings.load(**values)


def test_a_misspelt_argument_is_named_but_a_stray_variable_is_not(recwarn):
    Path(".env").write_text("STEWARD_NO_SUCH_THING=1\n")
    assert Settings(OPENAI_API_KEY="sk-1", _env_file=".env").changed(city="Oslo").uses_language_model
    assert not recwarn
    with pytest.warns(UserWarning, match="no field 'time_zone'. Did you mean 'timezone'") as caught:
        Settings(time_zone="Europe/Oslo")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("Robin Vale robin@harbor.example", "Robin Vale <robin@harbor.example>"),
        ("Vale, Robin <robin@harbor.example>", '"Vale, Robin" <robin@harbor.example>'),
        ("Robin Vale <robin@harbor.example>", "Robin Vale <robin@harbor.example>"),
    ],
)
def test_an_owner_is_saved_in_a_form_that_can_send(typed, saved):
    settings = Settings(owner=typed)
    assert (settings.owner, settings.owner_name) == (saved, "Robin Vale")


@pytest.mark.parametrize(
    "typed", ["a@harbor.example, b@harbor.example", "Robin <robin@>", "Jörg <jörg@harbor.example>"]
)
def test_an_owner_who_could_not_send_is_refused(typed):
    with pytest.raises(InputError, match="write it as Name"):
        Settings.load(owner=typed)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("working_days", "Tue-Sat", (1, 2, 3, 4, 5)),
        ("working_days", "sunday to thursday", (6, 0, 1, 2, 3)),
        ("working_days", "mon - wed, fri", (0, 1, 2, 4)),
        ("day_start", "8:30", time(8, 30)),
        ("day_start", "8", time(8)),
        ("day_end", "5.30 pm", time(17, 30)),
    ],
)
def test_days_and_times_are_read_as_people_write_them(name, text, value):
    assert getattr(Settings.load(**{name: text}), name) == value


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [("working_days", "mon/fri", "mon-fri"), ("day_end", "late", "17:30"), ("workspace", "~no-such-user", "~/no-such")],
)
def test_an_unclear_value_is_refused_with_advice(name, text, advice):
    with pytest.raises(InputError, match=f"{name}.*{advice}"):
        Settings.load(**{name: text})


def test_an_env_file_in_another_encoding_is_named(tmp_path):
    (tmp_path / ".env").write_text("STEWARD_CITY=Zürich\n", encoding="utf-16")
    with pytest.raises(InputError, match="not in UTF-8"):
        Settings.load()


def test_an_evaluation_file_has_its_encoding_named_and_its_compact_date_read():
    line = '{"raw": "Subject: Hi\\nFrom: a@b.example\\n\\nHello", "label": "notify", "now": "20320229"}'
    assert read_cases(line.encode(), Settings())[0].expected.now.isoformat() == "2032-02-29T00:00:00"
    with pytest.raises(InputError, match="UTF-16"):
        read_cases(line.encode("utf-16"), Settings())
