from playwright.sync_api import expect

from tests.support.app import go, press, running_app, settle, upload, visit
from tests.support.mail import REVIEW
from tests.support.model_server import READY, Raw


def test_ollama_is_chosen_tested_and_its_work_cancelled(browser, model_server, tmp_path):
    model_server.installed = [{"name": "wren:3b"}, {"name": "heron:8b"}]
    model_server.script("Ready", READY)
    model_server.script_all(Raw(trickle=True))
    with running_app(tmp_path, {"OLLAMA_HOST": f"127.0.0.1:{model_server.server_port}"}) as url:
        page = visit(browser, f"{url}/settings")
        press(page, "Use Ollama on this computer")
        page.get_by_role("combobox", name="Installed models").click()
        page.get_by_role("option", name="heron:8b").click()
        expect(page.get_by_text("heron:8b drafted a right reply")).to_be_visible()
        expect(page.get_by_label("Calls at once")).to_have_value("1")

        for engine, badge in [("Mixed", "Mixed engine: "), ("Built-in", "Built-in engine"), ("Language model", ": ")]:
            page.get_by_test_id("stRadio").get_by_text(engine, exact=True).click()
            settle(page)
            page.locator(".st-key-save-engine button").click()
            expect(page.get_by_text(badge if engine == "Built-in" else f"{badge}heron:8b").first).to_be_visible()
            settle(page)

        go(page, "Inbox")
        upload(page, ("review.eml", REVIEW))
        expect(page.get_by_role("button", name="Cancel", exact=True)).to_be_visible()
        press(page, "Cancel", exact=True)
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("You cancelled")
        expect(page.get_by_role("button", name="Retry")).to_be_visible()
