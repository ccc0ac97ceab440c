"""Reading a Microsoft calendar through the Microsoft Graph API. Steward does not write to it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

import httpx

from agent.accounts.provider import MISSING_SCOPE
from agent.accounts.tokens import access_token
from agent.errors import ServiceError
from agent.scheduling.blocks import BlockCache
from agent.scheduling.feeds import CACHE_SECONDS, TIMEOUT_SECONDS
from agent.scheduling.ical import Event
from agent.settings import Settings

FIELDS = "subject,start,end,isAllDay,isCancelled,showAs,responseStatus,iCalUId,location"
PAGE_SIZE, MAX_PAGES = 200, 100
FOREIGN_UID = b"vCal-Uid\x01\0\0\0"  # Exchange wraps the UID of another program's event in an id of its own


class MicrosoftCalendar:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._server = settings, settings.oauth_url or "https://graph.microsoft.com"
        self._cache = BlockCache(self._read, CACHE_SECONDS)

    def forget(self) -> None:
        self._cache.forget()

    def between(self, start: datetime, end: datetime) -> list[Event]:
        return self._cache.between(start, end)

    def _read(self, first: date, last: date) -> list[Event]:
        try:
            items = self._view(datetime.combine(first, time(), UTC), datetime.combine(last, time(), UTC))
            return [self._event(item) for item in items if _takes_time(item)]
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            cause = type(error).__name__
            raise ServiceError(f"Your Microsoft calendar could not be read ({cause}). Try again.") from None

    def _view(self, start: datetime, end: datetime) -> Iterator[dict[str, Any]]:
        """Graph lists each occurrence of a series by itself, a page at a time."""
        query = {
            "startDateTime": start.isoformat(),
            "endDateTime": end.isoformat(),
            "$select": FIELDS,
            "$top": PAGE_SIZE,
        }
        url = str(httpx.URL(f"{self._server}/v1.0/me/calendarView", params=query))
        for _ in range(MAX_PAGES):
            page = self._get(url)
            yield from page["value"]
            if not (url := page.get("@odata.nextLink")):
                return
            if not url.startswith(f"{self._server}/"):  # the token goes nowhere else
                break
        raise ServiceError("Your Microsoft calendar could not be read to its end. Try again.")

    def _get(self, url: str) -> dict[str, Any]:
        token = access_token(self._settings, "calendar")
        headers = {"Authorization": f"Bearer {token}", "Prefer": 'outlook.timezone="UTC"'}
        response = httpx.get(url, headers=headers, timeout=TIMEOUT_SECONDS)
        if response.status_code == 401:
            access_token(self._settings, "calendar", renew=True)
        if response.status_code == 403:
            raise ServiceError(MISSING_SCOPE.format(name="Microsoft"))
        return response.raise_for_status().json()

    def _event(self, item: dict[str, Any]) -> Event:
        zone = self._settings.zone
        start, end = (
            datetime.fromisoformat(item[name]["dateTime"]).replace(tzinfo=zone if item.get("isAllDay") else UTC)
            for name in ("start", "end")
        )
        return Event(
            start=start.astimezone(zone),
            end=end.astimezone(zone),
            title=item.get("subject") or "Busy",
            uid=_uid(item.get("iCalUId") or ""),
            location=(item.get("location") or {}).get("displayName") or "",
        )


def _takes_time(item: dict[str, Any]) -> bool:
    is_declined = (item.get("responseStatus") or {}).get("response") == "declined"
    return not (item.get("isCancelled") or is_declined or item.get("showAs") in ("free", "workingElsewhere"))


def _uid(exchange_id: str) -> str:
    """The UID as an invitation gives it, so that an invitation does not conflict with its own entry."""
    with suppress(ValueError):
        if wrapped := bytes.fromhex(exchange_id).partition(FOREIGN_UID)[2]:
            return wrapped.rstrip(b"\0").decode()
    return exchange_id
