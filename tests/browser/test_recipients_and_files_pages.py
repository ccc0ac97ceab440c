"""Reply-all, an introduction, attachments, a forward and a new mail, as the owner uses them."""

import re
from email import message_from_bytes, policy

from playwright.sync_api import expect

from agent.settings import Settings
from tests.support.app import go, press, settle, upload, visit
from tests.support.mail import raw_mail

INES, BEN = "ines@quarry.example", "ben@quarry.example"


def test_from_a_copied_mail_to_a_forward_and_a_new_mail(browser, app):
    page = visit(browser, app)
    expect(page.get_by_role("button", name="All 24").first).to_be_visible()
    settle(page)
    text = "Hi,\n\nCould you review the attached contract draft by Friday?\n\nInes"
    mail = message_from_bytes(
        raw_mail("Contract", text, To=Settings.model_fields["owner"].default, Cc=BEN), policy=policy.default
    )
    mail.add_attachment(b"terms", "application", "pdf", filename="terms.pdf")
    upload(page, ("mail.eml", bytes(mail)))
    with page.expect_download() as download:
        press(page, "terms.pdf")
    assert download.value.path().read_bytes() == b"terms"

    press(page, "Open in Approvals")
    to, cc, bcc = (page.get_by_role("textbox", name=name, exact=True) for name in ("To", "Cc", "Bcc"))
    expect(cc).to_have_value(BEN)
    press(page, "Drop the Cc")
    expect(cc).to_have_value("")
    press(page, "Reply to all")
    expect(cc).to_have_value(BEN)
    press(page, "Answer the others")
    press(page, "Attach")
    upload(page, ("notes.txt", b"notes"))
    expect(page.get_by_role("button", name="notes.txt · 1 KB").first).to_be_visible()
    settle(page)
    page.reload()
    expect(to).to_have_value(BEN)
    expect(bcc).to_have_value(INES)
    settle(page)
    press(page, "Approve")
    press(page, "Outbox 1")
    expect(page.get_by_text(re.compile("To ben@.* · Bcc ines@"))).to_be_visible()
    expect(page.get_by_text("notes.txt")).to_be_visible()

    go(page, "Inbox")
    press(page, "Forward", exact=True)
    to.fill(BEN)
    press(page, "Continue")
    expect(page.get_by_role("textbox", name="Subject")).to_have_value("Fwd: Contract")
    expect(page.get_by_role("button", name="terms.pdf").first).to_be_visible()

    go(page, "Inbox")
    press(page, "New mail")
    for name, value in {"To": BEN, "Subject": "Lunch", "Text": "Soup is on me."}.items():
        page.get_by_role("textbox", name=name, exact=True).fill(value)
    press(page, "Continue")
    expect(page.get_by_role("button", name="Start over")).to_be_visible()
    expect(page.get_by_role("textbox", name="Text")).to_have_value("Soup is on me.")
