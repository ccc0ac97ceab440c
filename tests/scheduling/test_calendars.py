import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import InputError, ServiceError
from agent.scheduling import feeds, ical
from agent.scheduling.agenda import SAMPLE_CALENDAR
from tests.scheduling.calendars import BERLIN, agenda, busy, ics, march
from tests.support.servers import free_port

HOUR = "DTSTART:20270305T090000Z DTEND:20270305T100000Z"
WEEKLY = "UID:w DTSTART;TZID=America/New_York:20270305T090000 DURATION:PT1H RRULE:FREQ=WEEKLY;COUNT=3"
SECOND = "UID:w RECURRENCE-ID;TZID=America/New_York:20270312T090000"
CALENDARS = {
    "UTC": ([HOUR], ["05 10:00-05 11:00"]),
    "floating": (["DTSTART:20270305T090000 DURATION:PT30M"], ["05 09:00-05 09:30"]),
    "all day": (["DTSTART;VALUE=DATE:20270305"], ["05 00:00-06 00:00"]),
    "weeks long": (["DTSTART;VALUE=DATE:20270201 DTEND;VALUE=DATE:20270410"], ["01 00:00-10 00:00"]),
    "Windows zone": (["DTSTART;TZID=Eastern~Standard~Time:20270305T090000 DURATION:PT1H"], ["05 15:00-05 16:00"]),
    "across daylight saving": ([WEEKLY], ["05 15:00-05 16:00", "12 15:00-12 16:00", "19 14:00-19 15:00"]),
    "excepted": ([f"{WEEKLY} EXDATE:20270312T140000Z"], ["05 15:00-05 16:00", "19 14:00-19 15:00"]),
    "moved": (
        [WEEKLY, f"{SECOND} DTSTART:20270311T080000Z DURATION:PT1H"],
        ["05 15:00-05 16:00", "11 09:00-11 10:00", "19 14:00-19 15:00"],
    ),
    "one cancelled": (
        [WEEKLY, f"{SECOND} DTSTART:20270312T140000Z DURATION:PT1H STATUS:CANCELLED"],
        ["05 15:00-05 16:00", "19 14:00-19 15:00"],
    ),
    "free": ([f"{HOUR} TRANSP:transparent", f"{HOUR} X-MICROSOFT-CDO-BUSYSTATUS:FREE"], []),
    "owner declined": ([f"{HOUR} ATTENDEE;PARTSTAT=DECLINED:MAILTO:Alex@lanternworks.example"], []),
    "other declined": ([f"{HOUR} ATTENDEE;PARTSTAT=DECLINED:mailto:ida@norvale.example"], ["05 10:00-05 11:00"]),
    "all day, ending on its start": (["DTSTART;VALUE=DATE:20270305 DTEND;VALUE=DATE:20270305"], ["05 00:00-06 00:00"]),
    "working elsewhere": ([f"{HOUR} X-MICROSOFT-CDO-BUSYSTATUS:WORKINGELSEWHERE"], []),
    "declined under a tag": ([f"{HOUR} ATTENDEE;PARTSTAT=DECLINED:mailto:alex+club@lanternworks.example"], []),
    "zone by its cities": (
        ['DTSTART;TZID="(UTC+09:00)~Osaka,~Sapporo,~Tokyo":20270305T180000 DURATION:PT1H'],
        ["05 10:00-05 11:00"],
    ),
    "zone by its region": (
        ['DTSTART;TZID="(UTC-06:00)~Central~Time~(US~&~Canada)":20270305T030000 DURATION:PT1H'],
        ["05 10:00-05 11:00"],
    ),
    "slips": (
        [f"{HOUR} RRULE:FREQ=WEEKLY;COUNT=2;BYDAY=MO,~FR; EXDATE: DESCRIPTION:One and~two"],
        ["05 10:00-05 11:00", "08 10:00-08 11:00"],
    ),
    "for ever": (["DTSTART;VALUE=DATE:20270305 DTEND;VALUE=DATE:99991231"], ["05 00:00-31 00:00"]),
    "30 February": ([f"{HOUR} RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"], ["05 10:00-05 11:00"]),
    "empty": ([], []),
}
UNREADABLE = {
    "not iCalendar text": b"<html>Please sign in</html>",
    "cut off": ics(HOUR)[:-30],
    "DTSTART": ics("DTSTART:5~March DURATION:PT1H"),
    "DTEND": ics("DTSTART:20270305T090000Z DTEND:later"),
    "missing": ics("SUMMARY:When?"),
    "unknown time zone": ics("DTSTART;TZID=Atlantis:20270305T090000 DURATION:PT1H"),
    "RRULE|not valid": ics(f"{HOUR} RRULE:FREQ=SOMETIMES"),
    "by the minute": ics(f"{HOUR} RRULE:FREQ=SECONDLY"),
    "never moves on": ics(f"{HOUR} RRULE:FREQ=DAILY;INTERVAL=0"),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "work.ics"


@pytest.fixture
def feed():
    """A web server with a calendar at a private address."""
    served = SimpleNamespace(status=200, body=ics(HOUR), requests=0, answer=threading.Event())
    served.answer.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            served.answer.wait()
            self.send_response(served.status)
            self.end_headers()
            self.wfile.write(served.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        served.url = f"http://127.0.0.1:{server.server_port}/private-s3cret/basic.ics"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield served
        served.answer.set()
        server.shutdown()


@pytest.mark.parametrize(("events", "expected"), CALENDARS.values(), ids=CALENDARS)
def test_what_takes_time(file, events, expected):
    file.write_bytes(ics(*events))
    assert busy(agenda(calendar=file)) == expected


def test_each_calendar_has_its_own_zone_of_a_name():
    def starts(offset):
        rule = f"DTSTART:16010101T000000 TZOFFSETFROM:{offset} TZOFFSETTO:{offset}"
        zone = f"BEGIN:VTIMEZONE TZID:Head~office BEGIN:STANDARD {rule} END:STANDARD END:VTIMEZONE" if offset else ""
        data = ics("DTSTART;TZID=Head~office:20270305T120000 DURATION:PT1H", head=zone)
        return [it.start for it in ical.BusyCalendar(data, BERLIN, ()).between(march(5), march(6))]

    assert (starts("+0400"), starts("-0300")) == ([march(5, 9)], [march(5, 16)])
    with pytest.raises(InputError, match="unknown time zone"):
        starts("")


def test_only_a_rule_that_never_applies_is_dropped():
    def is_kept(rule):
        return "RRULE" in ical.main_event(ical.parse_calendars(ics(f"{HOUR} RRULE:{rule}"))[0])

    assert is_kept("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO")
    assert not is_kept("FREQ=DAILY;BYMONTH=4;BYMONTHDAY=31")


def test_the_sample_calendar_counts_only_until_there_is_a_real_one():
    mine = agenda()
    mine.add_busy(ics(HOUR).replace(b"-//Test//EN", SAMPLE_CALENDAR.encode()))
    mine.add_busy(ics(), "home.ics")
    assert (busy(mine), "the uploaded file home.ics" in mine.check()) == ([], True)
    mine.remove_busy(mine.sources()[0].kept_id)
    assert (len(busy(mine)), mine.sources()[0].name) == (1, "The sample calendar")


def test_a_free_busy_calendar(file):
    periods = "FREEBUSY:20270305T090000Z/PT1H,20270306T090000Z/PT1H FREEBUSY;FBTYPE=FREE:20270307T090000Z/PT1H"
    file.write_bytes(ics(head=f"BEGIN:VFREEBUSY {periods} END:VFREEBUSY"))
    assert busy(agenda(calendar=file)) == ["05 10:00-05 11:00", "06 10:00-06 11:00"]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + ics(HOUR),
        ics(HOUR).replace(b"\r\n", b"\n\n"),
        ics(HOUR).replace(b"\r\n", b"\r"),
        ics(HOUR).replace(b"\r\n", b"  \r\n"),
        ics(HOUR).replace(b"DTSTART", b"dtst\r\n art"),
        ics() + ics(HOUR),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(file, saved):
    file.write_bytes(saved)
    assert busy(agenda(calendar=file)) == ["05 10:00-05 11:00"]


@pytest.mark.parametrize(("cause", "data"), UNREADABLE.items(), ids=UNREADABLE)
def test_an_unreadable_calendar_is_never_free_time(file, cause, data):
    file.write_bytes(data)
    with pytest.raises(ServiceError, match=cause):
        agenda(calendar=file).free(march(5), march(6))


def test_a_file_is_followed_as_it_changes_and_goes(file):
    file.write_bytes(ics())
    mine = agenda(calendar=file)
    assert mine.check().startswith("0 events in the next seven days. Busy time comes from: the calendar file")
    file.write_bytes(ics(HOUR))
    assert len(busy(mine)) == 1
    file.unlink()
    with pytest.raises(ServiceError, match=r"work\.ics could not be read\. No such file"):
        busy(mine)


def test_an_address_is_cached_until_a_fresh_reading_is_asked_for(feed, caplog):
    caplog.set_level(logging.INFO)
    mine = agenda(calendar=feed.url)
    assert feed.requests == 0
    assert mine.conflicts(march(5), march(6))
    feed.body = ics()
    assert mine.conflicts(march(5), march(6))
    assert not mine.conflicts(march(5), march(6), fresh=True)
    assert feed.requests == 2
    assert "s3cret" not in caplog.text


def test_errors_keep_the_address_private(feed, monkeypatch):
    def error(url):
        with pytest.raises(ServiceError) as caught:
            agenda(calendar=url).check()
        assert "s3cret" not in str(caught.value)
        return str(caught.value)

    feed.status = 404
    assert "answered 404" in error(feed.url)
    assert "could not be reached" in error(f"webcal://127.0.0.1:{free_port()}/s3cret.ics")
    assert "must be a valid" in error(feed.url.replace("http", "ftp"))
    monkeypatch.setattr(feeds, "TIMEOUT_SECONDS", 0.05)
    feed.answer.clear()
    assert "took more than" in error(feed.url)


def test_the_size_limit(feed):
    feed.body = ics(HOUR).ljust(ical.MAX_BYTES)
    assert len(busy(agenda(calendar=feed.url))) == 1
    feed.body += b" "
    with pytest.raises(ServiceError, match="larger than 20 MB"):
        busy(agenda(calendar=feed.url))


@given(st.integers(0, 400), st.integers(0, 12), st.binary(max_size=6))
def test_a_damaged_calendar_is_read_or_refused(position, length, junk):
    whole = ics(WEEKLY, f"{SECOND} DTSTART:20270311T080000Z DURATION:PT1H")
    try:
        calendar = ical.BusyCalendar(whole[:position] + junk + whole[position + length :], BERLIN, ())
        assert all(event.start <= event.end for event in calendar.between(march(1), march(31)))
    except InputError as error:
        assert str(error).endswith(".")


def test_an_event_that_was_declined_under_an_alias_takes_no_time():
    declined = ics(f"{HOUR} ATTENDEE;PARTSTAT=DECLINED:mailto:A.Morgan@rowing.example")
    with_alias, without = agenda(aliases="a.morgan@rowing.example"), agenda()
    for mine in (with_alias, without):
        mine.add_busy(declined)
    assert (busy(with_alias), busy(without)) == ([], ["05 10:00-05 11:00"])
