from playwright.sync_api import expect

from tests.support.app import go, press, settle, upload, visit
from tests.support.mail import raw_mail

ALEX = "Alex Morgan <alex@lanternworks.example>"


def test_imported_mail_shows_in_the_thread_in_the_inbox_and_on_the_card(browser, app):
    page = visit(browser, app)
    expect(page.get_by_role("button", name="Remove samples").first).to_be_visible(timeout=120_000)
    settle(page)
    press(page, "Remove samples")
    press(page, "Import")
    own = raw_mail("Fence", "The fence is **oak**.", ALEX, To="ines@quarry.example")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(
        {"name": "sent.eml", "mimeType": "message/rfc822", "buffer": own}
    )
    expect(page.get_by_text("Imported 1 past mail.")).to_be_visible()
    settle(page)
    reply = raw_mail("Re: Fence", "Could you paint it green?", To=ALEX, In_Reply_To="<fence@quarry.example>")
    upload(page, ("reply.eml", reply))
    expect(page.get_by_text("1 other message in this thread")).to_be_visible()
    settle(page)
    page.screenshot(path="/tmp/shot1.png")
    go(page, "Approvals")
    page.get_by_text("You, ").click()
    expect(page.get_by_text("The fence is **oak**.")).to_be_visible()
