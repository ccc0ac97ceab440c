from playwright.sync_api import expect

from tests.chat.replies import fact, reading, step
from tests.support.app import chromium, running_app, settle, visit
from tests.support.model_server import TEXT, Raw

IMAGE = "![logo](http://pictures.example/logo.png) costs $5 or $6"


def say(page, text):
    page.get_by_test_id("stChatInputTextArea").fill(text)
    page.keyboard.press("Enter")


def test_chat_shows_progress_a_failure_a_retry_and_the_memory_used(tmp_path, model_server):
    search = reading("search_memory", "manager", needs_more=True)
    model_server.script("ChatReading", reading(facts=[fact("My manager is Dana")]), search)
    model_server.script("ChatStep", Raw("no", status=401, delay=3), step())
    model_server.script(TEXT, "Noted.", f"It is Dana. {IMAGE}")
    with running_app(tmp_path, base_url=model_server.url) as url, chromium() as browser:
        page = visit(browser, f"{url}/chat")
        page.get_by_role("button", name="Remember that my manager is Dana").click()
        expect(page.get_by_text("Memory updated")).to_be_visible()
        page.get_by_role("button", name="New conversation").click()
        expect(page.get_by_text("Noted.")).to_have_count(0)
        settle(page)

        say(page, "Who do I report to?")
        expect(page.get_by_text("Searching memory…")).to_be_visible()
        expect(page.get_by_text("refused the API key")).to_be_visible()
        page.get_by_role("button", name="Retry").click()
        page.get_by_text("Used 2 memories").click()
        expect(page.get_by_text("My manager is Dana.")).to_be_visible()

        page.reload()
        expect(page.get_by_text(f"It is Dana. {IMAGE}", exact=True)).to_be_visible()
        expect(page.get_by_text("Who do I report to?")).to_have_count(1)
        assert page.remote == []
