import shutil

from playwright.sync_api import expect

from agent import Settings
from agent.visitors import Visitors
from tests.support.app import go, press, running_app, settle, visit
from tests.support.certificates import Certificate
from tests.support.oauth import CLIENT_ID, OAuthServer
from tests.support.servers import extra, free_port


def test_signing_in_and_disconnecting(browser, tmp_path):
    extra("sign-in", "msal")
    certificate = Certificate(tmp_path)
    trust = {name: str(certificate.file) for name in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")}
    servers = {"imap_host": "127.0.0.1", "imap_port": free_port(), "smtp_host": "127.0.0.1", "smtp_port": free_port()}
    with OAuthServer(certificate) as oauth, running_app(tmp_path, trust, oauth_url=oauth.url, **servers) as url:
        oauth.reset("robin@harbor.example")
        page = visit(browser, f"{url}/settings")
        settle(page)
        expect(page.get_by_text("STEWARD_IMAP_HOST")).to_be_visible()
        page.get_by_role("textbox", name="A folder, or").fill(str(tmp_path / "home"))
        press(page, "Save as a workspace")
        expect(page.get_by_text("Everything is kept in")).to_be_visible()
        page.get_by_role("radiogroup", name="Connect with").get_by_text("Microsoft").click()
        page.get_by_role("textbox", name="Client id").fill(CLIENT_ID)
        page.get_by_role("button", name="Connect Microsoft").click()
        oauth.consent(page.get_by_role("link", name="Open the sign-in page").get_attribute("href"))
        expect(page.get_by_text("Your Microsoft account is robin")).to_be_visible()
        assert len(list((tmp_path / "keyring").iterdir())) == 1
        press(page, "Disconnect")
        expect(page.get_by_role("radiogroup", name="Connect with")).to_be_visible()
        assert list((tmp_path / "keyring").iterdir()) == []


def test_the_last_workspace_opens_and_a_lost_secret_shows_on_each_page_until_you_log_out(browser, tmp_path):
    visitor = Visitors(Settings()).visit("local", hosted=False)
    visitor.change(caldav_url=f"http://127.0.0.1:{free_port()}/", caldav_password="plum-Anchor-3")
    visitor.save_as_workspace("home")
    visitor.close()
    shutil.rmtree(tmp_path / "keyring")
    with running_app(tmp_path, password="kite-Lantern-9") as url:
        page = visit(browser, url)
        page.get_by_role("textbox", name="Password").fill("kite-Lantern-9")
        page.get_by_role("button", name="Log in").click()
        settle(page)
        for name in ("Inbox", "Chat"):
            go(page, name)
            expect(page.get_by_role("alert").filter(has_text="password of your CalDAV calendar")).to_be_visible()
        page.get_by_role("button", name="Log out").click()
        expect(page.get_by_role("button", name="Log in")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Log in")).to_be_visible()
