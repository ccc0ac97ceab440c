from playwright.sync_api import expect

from tests.support.app import go, press, settle, upload, visit
from tests.support.mail import raw_mail


def test_the_first_screen_says_what_steward_is_and_what_each_way_in_does(browser, app):
    page = visit(browser, app)
    settle(page)
    for words in (
        "nothing is sent without your approval",
        "sorted and answered",
        "never answered",
        "Make one up",
    ):
        expect(page.get_by_text(words)).to_be_in_viewport()


def test_the_offer_to_move_similar_mail_lists_it_as_text_and_leaves_out_a_failure(browser, app):
    page = visit(browser, app)
    settle(page)
    press(page, "Remove samples")
    reports = {
        "Backup completed: ledger": "The backup of ledger completed in 4 minutes.",
        "Backup completed: **photos**": "The backup of photos completed in 9 minutes.",
        "Backup FAILED: wiki": "The backup of wiki failed after 2 minutes.",
    }
    upload(page, *((f"{n}.eml", raw_mail(*it, "Vault <vault@nas.example>")) for n, it in enumerate(reports.items())))
    expect(page.get_by_text("Added 3 mails.")).to_be_visible()
    settle(page)
    page.locator('[class*="st-key-row-"]').filter(has_text="ledger").get_by_role("button").first.click()
    expect(page.get_by_role("heading", name="ledger")).to_be_visible()
    press(page, "Move to Ignore")
    banner = page.locator('[class*="st-key-lesson-"]')
    expect(banner.get_by_text("• Vault: Backup completed: **photos**", exact=True)).to_be_visible()
    press(page, "Move 1 similar mail too")
    expect(page.get_by_role("button", name="Notify 1").first).to_be_visible()


def test_clicks_during_an_upload_leave_its_count_true(browser, app):
    page = visit(browser, app)
    settle(page)
    mails = (raw_mail(f"Sale {number}", "Save 40% on garden furniture. Unsubscribe.") for number in range(150))
    upload(page, ("many.mbox", b"".join(b"From x Tue Mar  4 10:00:00 2031\n" + raw + b"\n" for raw in mails)))
    for name in ("Notify", "Respond") * 3:
        page.get_by_role("button", name=name).first.click()
    expect(page.get_by_text("Added 150 mails.")).to_be_visible()
    expect(page.get_by_text("duplicate")).to_have_count(0)


def test_on_a_phone_a_tapped_mail_comes_into_view(browser, app):
    page = visit(browser, app, width=390, height=760)
    expect(page.get_by_role("button", name="All 24").first).to_be_visible()
    settle(page)
    for row in (1, 0):
        page.locator('[class*="st-key-open-"] button').nth(row).click()
        settle(page)
        expect(page.locator(".letterhead")).to_be_in_viewport()


def test_a_connection_test_goes_when_the_settings_change(browser, app):
    page = visit(browser, app)
    settle(page)
    go(page, "Settings")
    press(page, "Test connections")
    expect(page.get_by_text("The local model is loaded.")).to_be_visible()
    page.get_by_role("textbox", name="Contact for Wikimedia").fill("noor@tidewater.example")
    page.locator(".st-key-save-contact button").click()
    expect(page.get_by_text("The local model is loaded.")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("textbox", name="Contact for Wikimedia")).to_have_value("noor@tidewater.example")
