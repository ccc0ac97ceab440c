"""A hosted Steward in Chromium. The server stays on loopback, and a setting or a proxy's header makes it hosted."""

import httpx
import pytest
from playwright.sync_api import expect

from agent import Assistant, Settings
from agent.ui.shell.cookie import COOKIE
from tests.support.app import LINK_KEY, chromium, go, running_app, settle, visit
from tests.support.mail import REVIEW
from tests.support.model_server import READY

KEY, PASSWORD = "sk-of-the-host", "kite-Lantern-9"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def workspace(tmp_path):
    with Assistant(Settings(workspace=tmp_path / "workspace")) as assistant:
        assistant.receive(REVIEW)
    return tmp_path / "workspace"


def arrive(browser, url, cookie=None, headers=None):
    page = browser.new_context(extra_http_headers=headers).new_page()
    if cookie:
        page.context.add_cookies([{"name": COOKIE, "value": cookie, "url": url}])
    page.goto(url)
    return page


def cookie_of(page):
    return next(cookie for cookie in page.context.cookies() if cookie["name"] == COOKIE)


def log_in(page, password):
    page.get_by_role("textbox", name="Password").fill(password)
    page.get_by_role("button", name="Log in").click()


def test_a_login_lasts_and_is_worth_nothing_to_whoever_knew_the_earlier_cookie(browser, tmp_path, workspace):
    with running_app(tmp_path, hosted=True, workspace=workspace, password=PASSWORD) as url:
        page = arrive(browser, f"{url}/approvals", cookie="chosen")
        log_in(page, "guess")
        expect(page.get_by_text("That is not the password")).to_be_visible()
        assert "Contract" not in page.content()
        assert "Approvals (1)" not in page.content()

        with page.expect_response(lambda response: "steward-visitor" in response.request.headers):
            log_in(page, PASSWORD)
        expect(page.get_by_role("heading", name="Contract draft")).to_be_visible()
        page.reload()
        expect(page.get_by_role("heading", name="Contract draft")).to_be_visible()
        assert cookie_of(page)["value"] != "chosen"
        assert (cookie_of(page)["httpOnly"], cookie_of(page)["sameSite"]) == (True, "Lax")

        expect(arrive(browser, url, cookie="chosen").get_by_role("button", name="Log in")).to_be_visible()
        behind_tls = httpx.get(url, headers={"Accept": "text/html", "X-Forwarded-Proto": "https"}, trust_env=False)
        assert "Secure" in behind_tls.headers["set-cookie"]


def test_a_workspace_with_no_password_is_open_here_and_shut_through_a_proxy(browser, tmp_path, workspace):
    with running_app(tmp_path, workspace=workspace) as url:
        expect(arrive(browser, f"{url}/?key={LINK_KEY}").get_by_role("heading", name="Contract draft")).to_be_visible()
        page = arrive(browser, url, headers={"X-Forwarded-For": "192.0.2.7"})
        expect(page.get_by_text("STEWARD_PASSWORD")).to_be_visible()
        assert "Contract" not in page.content()


def test_a_guest_sees_no_address_or_key_and_reset_does_not_refill_the_budget(browser, tmp_path, model_server):
    model_server.script("Ready", READY)
    with running_app(tmp_path, hosted=True, base_url=model_server.url, api_key=KEY, visitor_model_calls=3) as url:
        page, received = browser.new_page(), []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(bytes(frame))))
        page.goto(f"{url}/settings")
        expect(page.get_by_text("This is a hosted demo")).to_be_visible()
        settle(page)
        fields = page.get_by_test_id("stTextInput").get_by_test_id("stWidgetLabel")
        expect(fields).to_have_text(["Name and address", "City", "Delete all mail from"])

        page.get_by_role("button", name="Test connections").click()
        expect(page.get_by_text("2 calls left")).to_be_visible()
        go(page, "Workshop")
        page.get_by_role("button", name="Reset").first.click()
        page.get_by_role("button", name="Reset to a clean start").click()
        expect(page.get_by_role("heading", name="Inbox", level=1)).to_be_visible()
        page.reload()
        expect(page.get_by_text("2 calls left")).to_be_visible()
        expect(visit(browser, url).get_by_text("3 calls left")).to_be_visible()

    assert [request["authorization"] for request in model_server.requests] == [f"Bearer {KEY}"]
    assert any(b"hosted demo" in frame for frame in received)
    assert not any(KEY.encode() in frame or model_server.url.encode() in frame for frame in received)
