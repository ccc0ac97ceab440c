"""The calendar setting: an .ics file, or an address that serves one."""

import logging
import math
import re
import time
from datetime import datetime
from pathlib import Path

import httpx

from agent.errors import InputError, ServiceError
from agent.scheduling.ical import MAX_BYTES, BusyCalendar, Event
from agent.settings import Settings

CACHE_SECONDS = 60
TIMEOUT_SECONDS = 20
WEBCAL = re.compile(r"^webcals?://", re.I)


class Feed:
    """An address is fetched at most once a minute, and a file is read again when it changes."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._place = WEBCAL.sub("https://", settings.calendar.strip())
        self._is_file = "://" not in self._place
        self._version: object = None
        self._data, self._expires = b"", -math.inf
        self._calendar: BusyCalendar | None = None

    def forget(self) -> None:
        self._expires = -math.inf

    def between(self, start: datetime, end: datetime) -> list[Event]:
        try:
            return self._current().between(start, end)
        except (InputError, OSError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
            what = f"calendar file {Path(self._place).name}" if self._is_file else "calendar address"
            advice = "Check the calendar in Settings, then try again."
            raise ServiceError(self._settings.redact(f"The {what} could not be read. {cause} {advice}")) from None

    def _current(self) -> BusyCalendar:
        version = self._file_version() if self._is_file else None
        if not self._calendar or version != self._version or time.monotonic() > self._expires:
            data = self._read_file() if self._is_file else _download(self._place)
            if not self._calendar or data != self._data:
                self._calendar = BusyCalendar(data, self._settings.zone, self._settings.own_addresses)
            self._version, self._data, self._expires = version, data, time.monotonic() + CACHE_SECONDS
        return self._calendar

    def _file_version(self) -> tuple[int, int]:
        status = Path(self._place).expanduser().stat()
        return status.st_mtime_ns, status.st_size

    def _read_file(self) -> bytes:
        with Path(self._place).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)


def _download(url: str) -> bytes:
    """Download a calendar, stopping just past the size limit.

    The address is a secret, so the HTTP client's messages, which may quote it, are never shown.
    """
    deadline, data = time.monotonic() + TIMEOUT_SECONDS, bytearray()

    def is_discreet(record: logging.LogRecord) -> bool:
        return url.partition("://")[2].partition("/")[0].rpartition("@")[2].lower() not in record.getMessage()

    logging.getLogger("httpx").addFilter(is_discreet)
    try:
        with httpx.stream("GET", url, timeout=TIMEOUT_SECONDS, follow_redirects=True) as response:
            if not response.is_success:
                raise InputError(f"The server answered {response.status_code}.")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > MAX_BYTES:
                    break
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
    except httpx.TimeoutException:
        raise InputError(f"The server took more than {TIMEOUT_SECONDS} seconds.") from None
    except (httpx.UnsupportedProtocol, httpx.InvalidURL, UnicodeError):
        raise InputError("It must be a valid https://, http:// or webcal:// address.") from None
    except httpx.HTTPError:
        raise InputError("The server could not be reached, or its certificate is not trusted.") from None
    finally:
        logging.getLogger("httpx").removeFilter(is_discreet)
    return bytes(data)
