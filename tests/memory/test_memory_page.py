import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agent.assistant import Assistant
from agent.dining.tastes import save_tastes
from agent.errors import InputError
from agent.mail.decisions import Decision
from agent.memory.rules import MeetingHabits, Style, Tastes
from agent.settings import Settings
from agent.views.memory import drafts_unchanged
from agent.views.preferences import PreferencesView
from tests.support.app import chromium, press, running_app, settle, visit

IMAGE = "![logo](http://pictures.example/logo.png) <img src=http://pictures.example/a.png>"
MAIL = {
    "author": "Build robot <ci@builds.example>",
    "to": "alex@lanternworks.example",
    "subject": f"Build 412 failed {IMAGE}",
    "email_thread": "The nightly build failed on the test step. This is an automated message.",
}


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_memory_can_be_changed_traced_imported_forgotten_and_exported(tmp_path):
    with Assistant(Settings(workspace=tmp_path / "workspace")) as assistant:
        assistant.correct(assistant.receive(MAIL)[0].id, "ignore")
    file = tmp_path / "old.json"
    said = [f"The spare key is under the flowerpot. {IMAGE}", "My piano needs tuning."]
    file.write_text(json.dumps([{"role": "user", "content": text} for text in said]))

    with running_app(tmp_path, workspace=tmp_path / "workspace") as url, chromium() as browser:
        page = visit(browser, f"{url}/memory")

        def click(name):
            page.get_by_role("button", name=name).last.click()
            settle(page)

        page.get_by_text("Dining").click()
        settle(page)
        expect(page.get_by_label("Add a preference")).to_have_count(0)
        page.get_by_label("Home town").fill("Lyon")
        click("Save")
        click("Edit")
        page.get_by_role("dialog").get_by_label("Home town").fill("Ghent")
        click("Save")
        click("Delete")
        click("Restore")
        expect(page.get_by_text("Enforced · city: Ghent")).to_be_visible()

        open_tab(page, "Timeline")
        expect(page.locator(".difference", has=page.locator("del", has_text="Lyon")).locator("ins")).to_have_text(
            "Ghent."
        )
        expect(page.get_by_role("link", name="Build 412 failed")).to_be_visible()
        open_tab(page, "Corrections")
        expect(page.get_by_text("You moved a mail from notify to ignore")).to_be_visible()
        open_tab(page, "Progress")
        expect(page.get_by_text("0 of 1", exact=True)).to_be_visible()

        open_tab(page, "Export and import")
        page.locator("input[type=file]").set_input_files(file)
        click("Import")
        expect(page.get_by_text("Imported 2 messages.")).to_be_visible()
        open_tab(page, "Conversations")
        page.get_by_label("Search conversations").fill("house key")
        page.keyboard.press("Enter")
        expect(page.get_by_text("1 message, best first")).to_be_visible()
        click("Forget")
        click("Forget for good")
        expect(page.get_by_text("No message matches that search.")).to_be_visible()

        open_tab(page, "Raw store")
        expect(page.get_by_text("default-respond").first).to_be_visible()
        open_tab(page, "Export and import")
        with page.expect_download() as download:
            click("Download memory")
        exported = Path(download.value.path()).read_text("utf-8")
        assert "piano" in exported and "Ghent" in exported and "flowerpot" not in exported
        assert page.remote == []


def test_without_a_model_style_and_meeting_habits_are_set_by_forms(tmp_path):
    with running_app(tmp_path, workspace=tmp_path / "workspace") as url, chromium() as browser:
        page = visit(browser, f"{url}/memory")
        for topic, setting, value in [("Replies", "Sign-off", "Ciao,"), ("Meetings", "Usual length in minutes", "20")]:
            page.get_by_role("radio", name=topic).click()
            settle(page)
            expect(page.get_by_label("Add a preference")).to_have_count(0)
            page.get_by_role("combobox", name="Setting").click()
            page.get_by_role("option", name=setting).click()
            settle(page)
            page.get_by_label(setting, exact=True).fill(value)
            press(page, "Add", exact=True)
        expect(page.get_by_text("Keep meetings to 20 minutes.")).to_be_visible()
        press(page, "Edit")
        page.get_by_role("dialog").get_by_role("spinbutton").fill("25")
        press(page, "Save")
        expect(page.get_by_text("Keep meetings to 25 minutes.")).to_be_visible()
    with Assistant(Settings(workspace=tmp_path / "workspace")) as assistant:
        preferences = assistant.context.preferences
        assert (preferences.typed(Style).sign_off, preferences.typed(MeetingHabits).minutes) == ("Ciao,", 25)


def test_a_form_checks_its_values_and_can_be_for_one_domain(assistant):
    view, preferences = PreferencesView(assistant), assistant.context.preferences
    assert view.save_habit("minutes", "20", "Pinecrest.example")
    assert not view.save_habit("minutes", "20", "pinecrest.example")
    assert [preferences.typed(MeetingHabits, sender).minutes for sender in ("d@pinecrest.example", "")] == [20, None]
    with pytest.raises(InputError, match="one address"):
        view.save_habit("length", "short", "my friends")
    with pytest.raises(InputError, match="Fill in"):
        view.save_habit("add_phrase", " ")
    with pytest.raises(InputError, match="both liked and avoided"):
        save_tastes(preferences, Tastes(like_food=["Olives"], avoid_food=["olives"]))


def test_a_draft_accepted_only_after_feedback_was_not_accepted_unchanged():
    answers = [("a", "write_email", "response"), ("a", "write_email", "accept"), ("b", "notify", "accept")]
    answers += [("c", "schedule_meeting", "accept"), ("c", "write_email", "edit")]
    now = datetime(2030, 5, 6, tzinfo=UTC)
    decisions = [Decision(mail_id=mail, action=action, answer=answer, at=now) for mail, action, answer in answers]
    assert drafts_unchanged(decisions) == [False, True, False]
