"""A classroom on one server process: thirty visitors take the sample tour at the same moment."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.measuring import Row, at_most, none_of
from benchmarks.tab import Tab
from tests.support.app import running_app

VISITORS = 30


def measure() -> list[Row]:
    names = [f"Quill{first}{second}" for first in "abcdef" for second in "aeiou"][:VISITORS]
    with running_app(Path.cwd(), hosted=True) as url, ThreadPoolExecutor(VISITORS) as pool:
        _tour(Tab(url), "Teacher")  # loads the models and every page
        base = peak = _resident_mb(url)
        tabs, start = [Tab(url) for _ in names], time.perf_counter()
        tours = [pool.submit(_tour, tab, name) for tab, name in zip(tabs, names, strict=True)]
        while wait(tours, 1).not_done:
            peak = max(peak, _resident_mb(url))
        peak, taken = max(peak, _resident_mb(url)), time.perf_counter() - start
    errors = [error for tour in tours if (error := tour.exception())]
    logged = Path("app.log").read_text().count("Traceback")
    seen = [b"".join(data for _, data in tab.received) for tab in tabs]
    leaks = sum(other.encode() in data for name, data in zip(names, seen, strict=True) for other in {*names} - {name})
    return [
        none_of(f"{VISITORS} visitors at once: errors", len(errors) + logged),
        *(Row(f"  {error!r}"[:100], "") for error in errors[:3]),
        none_of("Visitors who were sent another's words", leaks),
        at_most("Server memory after one visitor", base, 700, " MB", 0),
        at_most("Peak memory above that, for each visitor", (peak - base) / VISITORS, 20, " MB", 1),
        Row("Time until all have finished, with no pause to read", f"{taken:.0f} s"),
    ]


def _tour(tab: Tab, name: str) -> None:
    """The name goes into a reply and into memory, where no other visitor may see it."""
    tab.go("inbox")
    tab.wait_for("Sorting:", shown=False)
    tab.press("Open Nightly build")
    tab.press("Move to Ignore")
    tab.wait_for("**Learned:**")

    tab.go("approvals", mail=tab.button("Open Pricing page").id.partition("-open-")[2])
    tab.press("Revise", words="Make it 30 minutes")
    tab.press("Approve")
    tab.wait_for("Checked:")
    tab.press("Approve", content=f"Hi Maya,\n\nSee you then. {name} will join us.\n\nAlex")
    tab.press("Outbox 2")
    tab.wait_for("30 minutes")
    tab.wait_for(name)

    tab.go("restaurants")
    tab.press("Where is the best pizza")
    tab.wait_for("Sample: fictional")

    tab.go("chat")
    tab.say(f"Remember that my manager is {name}")
    tab.press("New conversation")
    tab.press("Who is my boss")
    tab.wait_for(name)

    tab.go("memory")
    tab.wait_for(name)
    tab.go("workshop")


def _resident_mb(url: str) -> float:
    processes = subprocess.check_output(["ps", "-Awwo", "rss=,args="], text=True).splitlines()
    return next(int(line.split()[0]) for line in processes if f"--server.port={urlsplit(url).port}" in line) / 1024
