"""Steward's own restaurant sources, and searching them side by side."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future

from agent.dining.findings import Findings, Source
from agent.dining.reddit import open_reddit
from agent.dining.sample_guide import SampleGuide, is_sample_town
from agent.dining.wikivoyage import open_wikivoyage
from agent.dining.wishes import Wish
from agent.errors import StewardError
from agent.notes import note
from agent.settings import Settings

SECONDS = 40.0


def open_sources(settings: Settings) -> list[Source]:
    """Those that the settings set up."""
    return [source for source in (open_wikivoyage(settings), open_reddit(settings)) if source]


def ask_sources(sources: Sequence[Source], wish: Wish, seconds: float = SECONDS) -> tuple[list[Findings], list[str]]:
    """What the sources found in time, and a sentence for each that failed."""
    if is_sample_town(wish):  # nothing real is known of it, and a workshop may have no network
        sources = [SampleGuide()]
    wish = wish.model_copy(update={"near": [place for place in wish.near if not is_sample_town(Wish(place=place))]})
    deadline = time.monotonic() + seconds
    found, failures = [], []
    for name, future in [(source.name, _start(source, wish)) for source in sources]:
        note("progress", f"Asking {name}")
        try:
            found.append(future.result(max(deadline - time.monotonic(), 0)))
        except TimeoutError:
            failures.append(f"{name} did not answer within {seconds:g} seconds. Try again.")
        except StewardError as error:
            failures.append(str(error) if name in str(error) else f"{name}: {error}")
        except Exception as error:  # a fault in one source must not silence the others
            failures.append(f"{name} gave an answer that could not be read ({type(error).__name__}).")
    return found, failures


def _start(source: Source, wish: Wish) -> Future[Findings]:
    future: Future[Findings] = Future()

    def search() -> None:
        try:
            future.set_result(source.search(wish))
        except Exception as error:
            future.set_exception(error)

    # Unlike an executor's threads, a daemon that is stuck on a slow server does not keep the process from ending.
    threading.Thread(target=search, daemon=True).start()
    return future
