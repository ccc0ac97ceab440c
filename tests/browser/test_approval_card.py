"""The approval card: choices, a field for each question, and edits that are never lost."""

from playwright.sync_api import expect

from tests.support.app import go, press, settle, upload, visit
from tests.support.mail import MEETING, REVIEW, raw_mail


def open_card(browser, app, mail, **size):
    page = visit(browser, app, **size)
    expect(page.get_by_role("button", name="All 24").first).to_be_visible()
    settle(page)
    upload(page, ("mail.eml", mail))
    expect(page.locator(".letterhead", has_text="Ines Duarte").first).to_be_visible()
    press(page, "Open in Approvals")
    return page, page.get_by_role("textbox", name="Text")


def test_a_decision_takes_two_keys_and_a_held_key_decides_once(browser, app):
    page, text = open_card(browser, app, raw_mail("Van", "Hi Noor,\n\nCan I borrow the van on Sunday?\n\nInes"))
    page.keyboard.press("1")
    expect(text).to_contain_text("That's fine with me.")
    settle(page)
    page.keyboard.down("Shift")
    for _ in range(4):  # each press after the first is a repeat
        page.keyboard.down("A")
        settle(page)
    expect(page.get_by_role("button", name="Outbox 1")).to_be_visible()
    expect(page.get_by_text("Learned:")).to_have_count(0)


def test_each_question_has_its_choices_and_the_next_mail_starts_at_its_top(browser, app):
    mail = raw_mail("Yard", "Hi Noor,\n\nCan I borrow the van? Who has the key to the yard?\n\nInes")
    page, text = open_card(browser, app, mail, width=390, height=700)
    press(page, "That's fine")
    box = page.get_by_role("textbox", name="Your reply")
    box.fill(f"{box.input_value()}\n\nDana has the key.")
    box.blur()
    settle(page)
    press(page, "Check and continue")
    expect(text).to_contain_text("Hi Ines, > Can I borrow the van? That's fine with me. Dana has the key. Best,")
    press(page, "Approve")
    expect(page.locator(".letterhead")).not_to_contain_text("Ines Duarte")
    expect(page.locator(".letterhead h3")).to_be_in_viewport()


def test_hand_edits_survive_a_reload_settings_and_revise(browser, app):
    page, text = open_card(browser, app, REVIEW)
    text.fill("Hi Ines,\n\nThe fee is £200.\n\nBest,\nNoor")
    text.blur()
    settle(page)
    address = page.url
    go(page, "Settings")
    page.get_by_label("City").fill("Ghent")
    press(page, "Save", exact=True)
    page.goto(address)
    expect(text).to_contain_text("The fee is £200.")
    page.get_by_label("one of these commands").fill("More formal. translate it into Dutch")
    press(page, "Revise")
    expect(text).to_contain_text("Dear Ines, The fee is £200.")
    expect(page.get_by_role("link", name="Connect a language model")).to_be_visible()
    expect(page.get_by_text("Not applied")).to_contain_text("translate it into Dutch")
    expect(page.get_by_text("Checked:")).to_have_count(0)


def test_edits_to_an_invitation_survive_a_reload_and_revise(browser, app):
    page, _ = open_card(browser, app, MEETING)
    page.get_by_label("Title").fill("Kiln")
    page.get_by_label("Title").blur()
    settle(page)
    page.reload()
    page.get_by_label("one of these commands").fill("Make it 20 minutes")
    press(page, "Revise")
    expect(page.get_by_label("Minutes")).to_have_value("20")
    expect(page.get_by_label("Title")).to_have_value("Kiln")


def test_a_vaguely_worded_meeting_is_booked_in_two_clicks(browser, app):
    mail = raw_mail("Glazes", "Hi Noor,\n\nIt would be good to sit down about the glazes before long.\n\nInes")
    page, _ = open_card(browser, app, mail)
    page.locator("button.slot:enabled[aria-label$='20:30']").last.click()
    expect(page.get_by_role("heading", name="Invitation")).to_be_visible()
    settle(page)
    press(page, "Approve")
    expect(page.get_by_role("button", name="Outbox 1")).to_be_visible()
    expect(page.get_by_role("textbox", name="Text")).to_contain_text("at 8:30 pm UTC works for me")


def test_a_second_click_turns_the_invitation_into_an_offer(browser, app):
    page, text = open_card(browser, app, raw_mail("Glazes", "Hi Noor,\n\nWhen could we meet?\n\nInes"))
    press(page, "Later week")
    for clock, heading in (("18:00", "Invitation"), ("19:00", "Reply")):
        page.locator(f"button.slot:enabled[aria-label$='{clock}']").first.click()
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        settle(page)
    expect(text).to_contain_text("at 6:00 pm UTC - ")
    expect(text).to_contain_text("at 7:00 pm UTC Let me know which")
