"""The samples, sorted once for all the guests of a hosted demo."""

import threading
from collections.abc import Callable
from datetime import datetime

from agent.assistant import Assistant
from agent.context import real_time
from agent.runtime.batches import advance_all
from agent.samples.inbox import add_samples
from agent.settings import Settings
from agent.storage import Storage
from agent.storage.workspace import copy_storage

FRESH_FOR = 15 * 60  # seconds; the samples are dated from the clock, and midnight is on a quarter hour in every zone


class SharedSamples:
    """An assistant that belongs to no visitor sorts the samples, and each newcomer gets a copy of what it stored."""

    def __init__(self, settings: Settings, now: Callable[[], datetime] = real_time) -> None:
        self._settings, self._now = settings, now
        self._lock = threading.Lock()
        self._sorted, self._period = Storage(), -1.0
        self._before: dict[str, int] = {}

    def copy_to(self, assistant: Assistant) -> bool:
        """False if this assistant has other settings or holds something already. It must then sort its own."""
        if assistant.context.settings != self._settings:
            return False
        with self._lock:
            if (period := self._now().timestamp() // FRESH_FOR) != self._period:
                self._sorted, self._period = self._sort(), period
            if assistant.context.storage.revisions() != self._before:
                return False
            copy_storage(self._sorted, assistant.context.storage)
        return True

    def _sort(self) -> Storage:
        with Assistant(self._settings, now=self._now) as assistant:
            self._before = assistant.context.storage.revisions()
            advance_all(assistant.runner, add_samples(assistant))
        return assistant.context.storage
