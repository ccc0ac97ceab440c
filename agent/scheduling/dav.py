"""Reading and writing a CalDAV calendar."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, time
from typing import Any
from urllib.parse import urlsplit

from icalendar import Component

from agent.accounts.google import calendar_url
from agent.accounts.tokens import access_token
from agent.errors import InputError, ServiceError, needs_extra
from agent.scheduling.blocks import BlockCache
from agent.scheduling.feeds import CACHE_SECONDS, TIMEOUT_SECONDS
from agent.scheduling.ical import (
    BusyCalendar,
    Event,
    address_of,
    main_event,
    parse_calendars,
    time_in,
    values_of,
)
from agent.scheduling.invitations import OWN_UID, owner_among, sequence_of
from agent.scheduling.zones import FINGERPRINT, as_written
from agent.settings import Settings

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class DavCalendar:
    """A CalDAV calendar or account. For an account, all its calendars are read and the first is written to."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._urls: list[str] = []
        self._cache = BlockCache(self._read, CACHE_SECONDS)

    def forget(self) -> None:
        self._cache.forget()

    def between(self, start: datetime, end: datetime) -> list[Event]:
        try:
            return self._cache.between(start, end)
        except InputError as error:
            raise ServiceError(f"The CalDAV calendar could not be read. {error} Fix it, then try again.") from None

    def sequence(self, uid: str) -> int:
        """The version of an event that the server holds, or 0."""
        with self._calendars() as calendars:
            stored = _stored(calendars, uid)
            return sequence_of(main_event(_parsed(stored))) if stored else 0

    def save(self, ics: bytes) -> None:
        """Add an event, or update the server's copy. A newer copy stays as it is, and so do the owner's alarms."""
        calendar = parse_calendars(ics)[0]
        calendar.pop("METHOD", None)  # RFC 4791, 4.1
        for event in calendar.walk("VEVENT"):
            self._answer(event, "ACCEPTED")
        with self._calendars() as calendars:
            event = main_event(calendar)
            stored = _stored(calendars, str(event["UID"]))
            if stored and not _has_organizer_of(stored, event):
                raise ServiceError("Your calendar has another event with this UID, which was kept. Add this by hand.")
            if not stored and "RECURRENCE-ID" in event:  # some servers refuse an occurrence without its series
                event["UID"] = _uid_alone(event)
                del event["RECURRENCE-ID"]
                stored = _stored(calendars, str(event["UID"]))
            if stored:
                _write(stored, _merged(_parsed(stored), calendar))
            else:
                calendars[0].add_event(as_written(calendar).decode(), increase_seqno=False)
        self.forget()

    def free(self, ics: bytes, is_declined: bool) -> None:
        """Free the time of the server's copy, if there is one. Only an event of the owner's own is deleted."""
        event = main_event(parse_calendars(ics)[0])
        with self._calendars() as calendars:
            stored = _stored(calendars, str(event["UID"]))
            if not stored and "RECURRENCE-ID" in event:
                stored = _stored(calendars, _uid_alone(event))
                del event["RECURRENCE-ID"]
            if not stored or not _has_organizer_of(stored, event):
                return
            held = _parsed(stored)
            if str(event["UID"]).endswith(OWN_UID) and not is_declined:
                stored.delete()
            elif "RECURRENCE-ID" in event and not _counterpart(held, event):
                main_event(held).add("EXDATE", _occurrence(event))
                _write(stored, held)
            else:
                copies = [_counterpart(held, event)] if "RECURRENCE-ID" in event else held.walk("VEVENT")
                for copy in filter(None, copies):
                    copy.update({"TRANSP": "TRANSPARENT"} if is_declined else {"STATUS": "CANCELLED"})
                    self._answer(copy, "DECLINED" if is_declined else "")
                _write(stored, held)
        self.forget()

    def _answer(self, event: Component, status: str) -> None:
        for person in (*values_of(event, "ORGANIZER"), *values_of(event, "ATTENDEE")):
            person.params["SCHEDULE-AGENT"] = "CLIENT"  # or the server would send mail too (RFC 6638)
        for owner in owner_among(event, self._settings.owner, self._settings.aliases) if status else []:
            owner.params["PARTSTAT"] = status

    def _read(self, first: date, last: date) -> list[Event]:
        span = {"start": datetime.combine(first, time(), UTC), "end": datetime.combine(last, time(), UTC)}
        with self._calendars() as calendars:
            found = [it for calendar in calendars for it in calendar.search(event=True, post_filter=False, **span)]
            data = "\r\n".join(item.data.strip() for item in found).encode()
        return BusyCalendar(data, self._settings.zone, self._settings.own_addresses).expand(first, last) if data else []

    @contextmanager
    def _calendars(self) -> Iterator[list[Any]]:
        try:
            from caldav.lib.error import AuthorizationError
        except ImportError:
            raise ServiceError(needs_extra("CalDAV", "caldav")) from None
        try:
            with self._client() as client:
                self._urls = self._urls or _find_calendars(client)
                yield [client.calendar(url=url) for url in self._urls]
        except ServiceError:
            raise
        except AuthorizationError:
            if not self._settings.caldav_url:
                access_token(self._settings, "calendar", renew=True)  # this raises if the sign-in was revoked
                raise ServiceError(
                    "Google refused access to your calendar. Enable the CalDAV API for your client."
                ) from None
            raise ServiceError("The CalDAV server refused access. Check the user name and app password.") from None
        except Exception as error:  # the library lets through its HTTP client's and XML parser's errors, with the URL
            cause = type(error).__name__
            raise ServiceError(f"The CalDAV server failed ({cause}). Check its address, then try again.") from None

    def _client(self) -> Any:
        from caldav.davclient import DAVClient
        from niquests import Session

        settings = self._settings
        url = urlsplit(address := settings.caldav_url or calendar_url(settings))
        if url.scheme != "https" and not (url.scheme == "http" and url.hostname in LOOPBACK):
            raise ServiceError("The CalDAV address must start with https://, which keeps the password private.")
        secret = (
            settings.caldav_password.get_secret_value() if settings.caldav_url else access_token(settings, "calendar")
        )
        client = DAVClient(
            address,
            username=settings.caldav_username or None,
            password=secret or None,
            auth_type=None if settings.caldav_url else "bearer",
            timeout=TIMEOUT_SECONDS,
            enable_rfc6764=False,  # no DNS discovery: only the address given is contacted
            rate_limit_handle=False,
        )
        # Its own session would also ask the certificate's issuer about revocation, and try QUIC.
        client.session.close()
        client.session = Session(revocation_configuration=None, disable_http3=True)
        return client


def _stored(calendars: list[Any], uid: str) -> Any:
    """Find the server's copy of an event by its UID.

    It may have any file name, and be in any of the account's calendars.
    """
    from caldav.lib.error import NotFoundError

    for calendar in calendars:
        with suppress(NotFoundError):
            return calendar.get_event_by_uid(uid)
    return None


def _parsed(stored: Any) -> Component:
    return parse_calendars(stored.data.encode())[0]


def _write(stored: Any, calendar: Component) -> None:
    stored.data = as_written(calendar).decode()
    stored.save(increase_seqno=False, only_this_recurrence=False)


def _has_organizer_of(stored: Any, event: Component) -> bool:
    """Whether both events have the same organiser.

    Without this check, a sender could change someone else's event by copying its UID.
    """
    return address_of(main_event(_parsed(stored)).get("ORGANIZER", "")) == address_of(event.get("ORGANIZER", ""))


def _merged(held: Component, new: Component) -> Component:
    zones = {FINGERPRINT.sub("", str(zone["TZID"])) for zone in held.walk("VTIMEZONE")}
    held.subcomponents[:0] = [it for it in new.walk("VTIMEZONE") if FINGERPRINT.sub("", str(it["TZID"])) not in zones]
    for event in new.walk("VEVENT"):
        if not (old := _counterpart(held, event)):
            held.add_component(event)
        elif sequence_of(old) <= sequence_of(event):
            event.subcomponents = old.subcomponents or event.subcomponents  # the alarms
            held.subcomponents = [event if it is old else it for it in held.subcomponents]
    return held


def _counterpart(held: Component, event: Component) -> Component | None:
    return next((it for it in held.walk("VEVENT") if _occurrence(it) == _occurrence(event)), None)


def _uid_alone(occurrence: Component) -> str:
    return f"{occurrence['UID']}-{values_of(occurrence, 'RECURRENCE-ID')[0].to_ical().decode()}"


def _occurrence(event: Component) -> date | None:
    moment = time_in(event, "RECURRENCE-ID") if "RECURRENCE-ID" in event else None
    return moment.astimezone(UTC) if isinstance(moment, datetime) and moment.tzinfo else moment


def _find_calendars(client: Any) -> list[str]:
    from caldav.elements import cdav, dav

    given = client.calendar(url=client.url)
    kinds = given.get_properties([dav.ResourceType()], parse_props=False).get(dav.ResourceType.tag)
    if kinds is not None and kinds.find(cdav.Calendar.tag) is not None:
        return [str(given.url)]
    calendars = [it for it in client.principal().get_calendars() if "VEVENT" in it.get_supported_components()]
    if not calendars:
        raise ServiceError("The CalDAV account has no calendar. Create one, or give a calendar's own address.")
    return sorted(str(calendar.url) for calendar in calendars)
