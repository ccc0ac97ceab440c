"""The Restaurants page in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.app import chromium, press, running_app, settle, visit
from tests.support.web_sources import Fault

PICTURE = "![x](http://pictures.example/a.png) <img src=//pictures.example/b.png> $1 $2"


def ask(page, text):
    page.get_by_test_id("stChatInputTextArea").fill(text)
    page.keyboard.press("Enter")


def test_a_visitor_finds_a_place_and_rules_one_out(tmp_path, wiki, reddit):
    wiki.pages["Velmora"] += "{{eat|name=Odd *Pizza* :red[x]|hours=<nowiki>" + PICTURE + "</nowiki>}}"
    reddit.post("Best pizza in Velmora?", (120, f"Da Nino, no contest. {PICTURE}"))
    with running_app(tmp_path, wikivoyage_url=wiki.url, **reddit.settings) as url, chromium() as browser:
        page = visit(browser, f"{url}/restaurants")
        settle(page)
        ask(page, "pizza in Velmora")
        expect(page.get_by_role("heading", name="1. Pizzeria Da Nino")).to_be_visible()
        expect(page.get_by_role("link", name="+44 20 7946 0101")).to_have_attribute("href", "tel:+442079460101")
        expect(page.get_by_role("link", name="120 votes")).to_be_visible()
        expect(page.get_by_role("link", name="CC BY-SA 4.0").first).to_be_visible()
        expect(page.get_by_role("img", name="Map of the places")).to_be_visible()
        expect(page.get_by_text("no contest")).to_contain_text("$1 $2")
        expect(page.get_by_role("heading", name="Odd *Pizza*")).to_be_visible()

        page.get_by_role("button", name="Not for me").first.click()
        expect(page.get_by_text("Remembered: Pizzeria Da Nino")).to_be_visible()
        reddit.faults = [Fault(403)]
        ask(page, "pizza or pasta?")
        expect(page.get_by_text("From memory: Pizzeria Da Nino is not for you")).to_be_visible()
        expect(page.get_by_role("alert").filter(has_text="Reddit denied access")).to_be_visible()
        expect(page.get_by_role("heading", name="1. Forno Rosso")).to_be_visible()
        assert page.remote == []


@pytest.mark.parametrize("width", [390, 1366])
def test_controls_and_card_buttons_work_and_each_answer_stays_in_view(tmp_path, width):
    with running_app(tmp_path) as url, chromium() as browser:
        page = visit(browser, f"{url}/restaurants", width, 740)

        def expect_answer(text):
            answer = page.locator(".st-key-dining-answer").get_by_text(text)
            expect(answer).to_be_visible()
            settle(page)
            page.wait_for_timeout(3500)  # after which the page is free to scroll again
            expect(answer).to_be_in_viewport(ratio=1)

        settle(page)
        ask(page, "upmarket sushi in Port Ellery on Friday")
        expect_answer("Try Kaito")
        expect(page.get_by_label("Town")).to_have_value("Port Ellery")
        expect(page.get_by_label("Food", exact=True)).to_have_value("sushi")
        page.get_by_role("button", name="Hours").nth(1).click()
        expect_answer("Here is Little Wave Sushi. Hours:")
        expect(page.get_by_role("heading", name="1. Kaito")).to_be_visible()
        press(page, "Cheaper")
        expect_answer("Try Little Wave Sushi")
        expect(page.get_by_role("heading", name="2. Little Wave Sushi")).to_be_visible()

        page.get_by_label("Food", exact=True).fill("pizza")
        page.get_by_label("Price limit").fill("$5")
        page.get_by_label("Without").fill("olives")
        page.get_by_test_id("stForm").get_by_role("button", name="Search").click()
        expect_answer("Try Slice of Luck")
        press(page, "Remember")
        expect(page.get_by_role("dialog").get_by_label("Foods you avoid")).to_have_value("olives")
        press(page, "Save")
        press(page, "New conversation")
        expect(page.get_by_label("Without")).to_have_value("olives")
