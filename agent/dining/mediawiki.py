"""A MediaWiki client that keeps Wikimedia's rules: it says who it is, asks serially, and waits when told to."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx

from agent.errors import ServiceError

TIMEOUT = 15.0
LONGEST_WAIT = 6.0  # for a longer Retry-After the search fails, and no request is made until it has passed
DEFAULT_WAIT = 5.0
MAX_BATCHES = 6
WITH_TEXT = {"prop": "revisions|info", "inprop": "url", "rvprop": "content", "rvslots": "main"}


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    url: str


@dataclass
class _Turnstile:
    lock: threading.RLock = field(default_factory=threading.RLock)
    closed_until: float = 0


_turnstiles: defaultdict[str, _Turnstile] = defaultdict(_Turnstile)
_turnstiles_lock = threading.Lock()


class MediaWiki:
    def __init__(self, name: str, url: str, contact: str = "") -> None:
        self.name, self.url = name, url
        about = quote(contact, safe="@:/+; ") or "a personal assistant"
        self._headers = {"User-Agent": f"Steward/0.1 ({about}) httpx/{httpx.__version__}"}
        self._advice = "" if contact else " It allows more once you give a contact in Settings or STEWARD_CONTACT."
        with _turnstiles_lock:
            self._turnstile = _turnstiles[url]
        self.lock = self._turnstile.lock

    def pages(self, titles: list[str]) -> dict[str, Page]:
        """The page that each title leads to, through redirects. Titles that lead nowhere are left out."""
        batches = list(self._query(titles="|".join(titles), redirects=1, **WITH_TEXT))
        pages = {page.title: page for page in _pages_in(batches)}
        moves = {m["from"]: m["to"] for b in batches for m in [*b.get("normalized", []), *b.get("redirects", [])]}
        found = {}
        for title in titles:
            target = title
            for _ in range(3):
                target = moves.get(target, target)
            if target in pages:
                found[title] = pages[target]
        return found

    def subpages(self, title: str) -> list[Page]:
        below = {"generator": "allpages", "gapprefix": f"{title}/", "gapfilterredir": "nonredirects", "gaplimit": 50}
        return _pages_in(list(self._query(**below, **WITH_TEXT)))

    def search(self, text: str) -> list[str]:
        """Titles, best first."""
        first = next(self._query(list="search", srsearch=text, srlimit=10, srprop=""))
        return [hit["title"] for hit in first.get("search", [])]

    def _query(self, **parameters: Any) -> Iterator[dict[str, Any]]:
        continuation: dict[str, str] = {}
        for _ in range(MAX_BATCHES):
            reply = self._get({"action": "query", "format": "json", "formatversion": 2, **parameters, **continuation})
            yield reply.get("query", {})
            if not (continuation := reply.get("continue", {})):
                return

    def _get(self, parameters: dict[str, Any]) -> dict[str, Any]:
        with self.lock:
            for _ in range(2):
                wait = self._turnstile.closed_until - time.monotonic()
                if wait > LONGEST_WAIT:
                    break
                time.sleep(max(wait, 0))
                response = self._send(parameters)
                if response.status_code not in (429, 503):
                    return self._read(response)
                asked = response.headers.get("Retry-After", "")
                self._turnstile.closed_until = time.monotonic() + (int(asked) if asked.isdecimal() else DEFAULT_WAIT)
            seconds = max(self._turnstile.closed_until - time.monotonic(), 1)
        raise ServiceError(f"{self.name} is limiting requests. Try again in {seconds:.0f} s.{self._advice}")

    def _send(self, parameters: dict[str, Any]) -> httpx.Response:
        try:
            return httpx.get(self.url, params=parameters, headers=self._headers, timeout=TIMEOUT, follow_redirects=True)
        except httpx.TimeoutException:
            raise ServiceError(f"{self.name} did not answer in time. Try again.") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise ServiceError(f"{self.name} could not be reached. Check the connection and try again.") from None

    def _read(self, response: httpx.Response) -> dict[str, Any]:
        if not response.is_success:
            raise ServiceError(f"{self.name} answered with error {response.status_code}. Try again later.")
        try:
            reply = dict(response.json())
        except (ValueError, TypeError):
            raise ServiceError(f"{self.name}'s address is not a MediaWiki API. It should end in api.php.") from None
        if "error" in reply:
            raise ServiceError(f"{self.name} refused the request ({reply['error'].get('code')}). Try again later.")
        return reply


def _pages_in(batches: list[dict[str, Any]]) -> list[Page]:
    """When a reply grows too large, a page's text comes in one batch and its address may come in another."""
    joined: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for page in (page for batch in batches for page in batch.get("pages", [])):
        joined[page["title"]] |= page
    return [
        Page(title, page["revisions"][0]["slots"]["main"].get("content", ""), page.get("fullurl", ""))
        for title, page in joined.items()
        if page.get("revisions") and page.get("ns") == 0
    ]
