"""The names of time zones in iCalendar text."""

import hashlib
import re
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from icalendar import Component
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

DEFINITION = re.compile(r"(?<=^BEGIN:VTIMEZONE\n)(?:(?!(?:BEGIN|END):V).*\n)*", re.I | re.M)
NAME = re.compile(r"^(?P<head>TZID(?:;[^:\n]*)?:)(?P<name>.*)", re.I | re.M)
REFERENCE = re.compile(r';TZID=(?:"(?P<quoted>[^"\n]*)"|(?P<bare>[^;:\n]*))', re.I)
FINGERPRINT = re.compile(r" #[0-9a-f]{12}$")
DISPLAY_NAME = re.compile(r"\((?:UTC|GMT) ?(?:(?P<hours>[+-]\d\d)[:.](?P<minutes>\d\d))?\) (?P<places>.+)")


def with_unique_zones(calendar: str) -> str:
    """Add a fingerprint of its definition to the name of each time zone that a calendar defines.

    The icalendar library keeps the first definition of each name for the whole process, and Outlook reuses names.
    """
    names: dict[str, str] = {}

    def rename(definition: re.Match[str]) -> str:
        if not (found := NAME.search(definition[0])) or found["name"] in _known():
            return definition[0]
        mark, name = f" #{hashlib.sha256(definition[0].encode()).hexdigest()[:12]}", found["name"].replace("\\", "")
        names[name] = name + mark
        return definition[0].replace(found[0], found[0] + mark)

    def refer(found: re.Match[str]) -> str:
        name = found["quoted"] or found["bare"] or ""
        return f';TZID="{names.get(name) or WINDOWS_TO_OLSON.get(name) or _by_display_name(name) or name}"'

    return REFERENCE.sub(refer, DEFINITION.sub(rename, calendar))


def as_written(calendar: Component) -> bytes:
    """A parsed calendar as text, with the zone names that it came with."""
    for component in calendar.walk():
        if "TZID" in component:
            component["TZID"] = FINGERPRINT.sub("", str(component["TZID"]))
        for _, value in component.property_items(recursive=False):
            if "TZID" in (parameters := getattr(value, "params", {})):
                parameters["TZID"] = FINGERPRINT.sub("", parameters["TZID"])
    return calendar.to_ical()


def _by_display_name(name: str) -> str | None:
    """Outlook may write "(UTC+09:00) Osaka, Sapporo, Tokyo". The first place that has this offset gives the zone."""
    if not (found := DISPLAY_NAME.match(name)):
        return None
    offset = f"{found['hours'] or '+00'}{found['minutes'] or '00'}"
    for place in found["places"].split(", "):
        zone = _cities().get(place) or WINDOWS_TO_OLSON.get(f"{place.partition(' Time')[0]} Standard Time")
        if zone and offset in (f"{datetime(2025, month, 1, tzinfo=ZoneInfo(zone)):%z}" for month in (1, 7)):
            return zone
    return None


@cache
def _known() -> set[str]:
    return available_timezones()


@cache
def _cities() -> dict[str, str]:
    return {name.rpartition("/")[2].replace("_", " "): name for name in sorted(_known())}
