"""The cache that every kind of calendar uses, so that it is read four weeks at a time."""

import math
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Generic, Protocol, TypeVar

BLOCK_DAYS = 28
MARGIN = timedelta(2)  # is read on each side of a block, which is enough for any time zone


class Timed(Protocol):
    def overlaps(self, start: datetime, end: datetime) -> bool: ...


Event = TypeVar("Event", bound=Timed)


class BlockCache(Generic[Event]):
    """Calls `read` with the first and last day of each block that is needed, and keeps its events for `seconds`."""

    def __init__(self, read: Callable[[date, date], list[Event]], seconds: float = math.inf) -> None:
        self._read, self._seconds = read, seconds
        self._blocks: dict[int, tuple[float, list[Event]]] = {}

    def forget(self) -> None:
        self._blocks = {}

    def between(self, start: datetime, end: datetime) -> list[Event]:
        first, last = (moment.astimezone(UTC).toordinal() // BLOCK_DAYS for moment in (start, end))
        events = (event for block in range(first, last + 1) for event in self._block(block))
        return list(dict.fromkeys(it for it in events if it.overlaps(start, end)))  # a long event is in several blocks

    def _block(self, block: int) -> list[Event]:
        read_at, events = self._blocks.get(block, (None, []))
        if read_at is None or time.monotonic() - read_at > self._seconds:
            first = date.fromordinal(block * BLOCK_DAYS)
            events = self._read(first - MARGIN, first + timedelta(BLOCK_DAYS) + MARGIN)
            self._blocks[block] = time.monotonic(), events
        return events
