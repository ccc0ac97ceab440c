import pytest

from agent import InputError
from agent.mail.senders.bulk import bulk_senders, stop_ignoring, ways_out
from agent.mail.senders.known import Sender
from agent.views.today import SendersView
from tests.support.mail import ACCEPT
from tests.support.web_sources import WikiServer

BUILDS, BUILT = "Builder <ci@builds.example>", "The nightly build passed. All 120 tests passed."


def test_bulk_senders_are_counted_once_a_mail_and_people_are_left_out(week):
    week.receive("Could you review the lease?")
    raw = week.letter(BUILT, BUILDS, List_Id="<ci>")
    week.assistant.receive(raw)
    week.assistant.receive(raw)
    for number in range(2):
        week.assistant.import_history(week.letter(f"Sale {number}", "shop@far.example", Precedence="bulk"))
    counts = [(sender.id, sender.count) for sender in bulk_senders(week.context)]
    assert counts == [("shop@far.example", 2), ("ci@builds.example", 1)]


def test_ignoring_a_sender_clears_their_notices_and_can_be_stopped(week):
    assert week.receive(BUILT, BUILDS, "Build 1 passed", List_Id="<ci>").status == "waiting"
    SendersView(week.assistant).ignore("ci@builds.example")
    assert week.receive(BUILT, BUILDS, "Build 2 passed").classification == "ignore"
    assert week.assistant.pending() == []
    stop_ignoring(week.context, "ci@builds.example")
    assert week.receive(BUILT, BUILDS, "Build 3 passed").classification == "notify"


def test_an_address_cannot_name_other_senders_in_a_rule(week):
    mail = week.receive("Sale", '"a,quarry.example,b"@far.example', Precedence="bulk")
    with pytest.raises(InputError):
        SendersView(week.assistant).ignore(mail.sender)


def test_unsubscribing_waits_for_approval_and_opens_no_link(week):
    with WikiServer({}) as site:
        header = f"<{site.url}>, <mailto:leave+7@far.example?subject=Remove%20me&cc=spy@far.example>"
        raw = f"List-Unsubscribe: {header}\n".encode() + week.letter("Big sale", "shop@far.example")
        week.assistant.receive(raw)
        assert ways_out(bulk_senders(week.context)[0]).link == site.url
        approval = SendersView(week.assistant).unsubscribe("shop@far.example").approval
        assert (week.assistant.sent(), approval.objections) == ([], [])
        week.assistant.decide(approval.id, ACCEPT)
        assert site.requests == []
    [sent] = week.assistant.sent()
    assert (sent["To"], sent["Cc"], sent["Subject"]) == ("leave+7@far.example", None, "Remove me")
    assert week.assistant.follow_ups() == []


@pytest.mark.parametrize(
    "header",
    ["", "<javascript:alert(1)>", "<https://bank.example@far.example/>", "<mailto:a@b.example,c@d.example>", "<//[>"],
)
def test_a_header_that_is_no_plain_link_or_address_offers_nothing(header):
    assert ways_out(Sender(unsubscribe=header)) == ("", None)
