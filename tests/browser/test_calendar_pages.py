from playwright.sync_api import expect

from tests.scheduling.calendars import ics
from tests.support.app import go, press, settle, upload, visit
from tests.support.mail import raw_mail


def open_inbox(browser, app):
    page = visit(browser, app)
    expect(page.get_by_role("button", name="Open in Approvals").or_(page.locator(".why")).first).to_be_visible()
    settle(page)
    return page


def test_a_meeting_is_checked_booked_moved_and_cancelled(browser, app):
    page = open_inbox(browser, app)
    upload(page, ("kiln.eml", raw_mail("Kiln", "Hi,\n\nCould we meet on Thursday at 11am for 45 minutes?\n\nInes")))
    expect(page.locator(".letterhead", has_text="Kiln").first).to_be_visible()
    press(page, "Open in Approvals")
    expect(page.locator(".quotes mark")).to_have_text(["Thursday", "11am", "45 minutes"])
    expect(page.get_by_text("Times are in UTC.")).to_be_visible()
    page.get_by_label("Minutes").fill("2")
    press(page, "Approve")
    expect(page.get_by_text("A meeting lasts from 5 to").first).to_be_visible()
    expect(page.get_by_text("duration_minutes")).to_have_count(0)
    expect(page.get_by_role("button", name="Outbox 0")).to_be_visible()
    page.get_by_label("Minutes").fill("45")
    press(page, "Approve")
    expect(page.get_by_role("button", name="Outbox 1")).to_be_visible()

    go(page, "Settings")
    page.get_by_text("Show my days").click()
    press(page, "Change 11:00")
    page.get_by_test_id("stPopoverBody").get_by_test_id("stTimeInput").get_by_role("spinbutton").first.click()
    page.keyboard.type("1500")
    press(page, "Move the meeting")
    page.keyboard.press("Escape")
    press(page, "Change 15:00")
    press(page, "Cancel the meeting")
    expect(page.locator(".day .booked")).to_have_count(0)


def test_an_uploaded_calendar_is_listed_and_can_be_removed(browser, app):
    page = open_inbox(browser, app)
    go(page, "Settings")
    expect(page.get_by_text("The sample calendar")).to_be_visible()
    upload(page, ("choir.ics", ics("DTSTART:20270305T090000Z DURATION:PT1H")))
    settle(page)
    page.locator(".st-key-save-calendar button").click()
    expect(page.get_by_text("The uploaded file choir.ics")).to_be_visible()
    expect(page.get_by_text("The sample calendar")).to_have_count(0)
    page.locator('[class*="st-key-remove-"] button').click()
    expect(page.get_by_text("The sample calendar")).to_be_visible()
