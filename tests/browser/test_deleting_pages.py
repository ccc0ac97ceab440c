import re

from playwright.sync_api import expect

from tests.support.app import go, press, settle, visit


def test_mail_is_deleted_only_after_a_confirmation(browser, app):
    page = visit(browser, app)
    everything = page.get_by_role("button", name=re.compile(r"^All \d+$")).first
    settle(page)
    before, dialog = int(everything.inner_text().split()[-1]), page.get_by_role("dialog").filter(has_text="Steward?")
    for answer, left in (("Cancel", before), ("Delete 1 mail", before - 1)):
        press(page, "Delete")
        press(page, "This mail")
        dialog.get_by_role("button", name=answer).click()
        expect(dialog).to_have_count(0)
        expect(everything).to_have_text(f"All {left}")

    go(page, "Settings")
    page.get_by_label("Delete all mail from").fill("nobody")
    press(page, "Review")
    expect(page.get_by_text("Write the sender's address")).to_be_visible()
    page.get_by_role("button", name="Review").last.click()
    expect(dialog).to_contain_text("Steward has no such mail.")
