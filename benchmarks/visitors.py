"""A classroom on one server process: what a visitor's tour costs, and a hundred visitors who take it at once."""

import io
import os
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from statistics import median

import psutil

from benchmarks.measuring import Row, at_most, none_of
from benchmarks.tab import Tab
from tests.support.app import ROOT, running_app

VISITORS = 100
NAMES = [f"Quill{''.join(letters)}" for letters in product("aeiou", "bdklm", "aeio")][:VISITORS]
RELEASED = "53a1165"
TOURS = 9  # that each version is timed on


def measure() -> list[Row]:
    return [*_against_the_release(), *_full_room()]


def _against_the_release() -> list[Row]:
    """The two servers take turns, so that whatever else the machine is doing falls on both."""
    released = Path("released").absolute()
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASED], cwd=ROOT))) as archive:
        archive.extractall(released, filter="data")
    with ExitStack() as stack:
        guides = [stack.enter_context(_guide(version)) for version in (released, ROOT)]
        _, *rounds = ([_cost(guide, name) for guide in guides] for name in NAMES[: TOURS + 1])  # the first warms up
    before, now = map(median, zip(*rounds, strict=True))
    return [
        at_most(f"Processor time of a tour, against commit {RELEASED}", now / before, 0.5),
        Row("  now, and then", f"{now:.2f} s, {before:.2f} s"),
    ]


def _guide(version: Path) -> subprocess.Popen[str]:
    folder = Path(f"server-{version.name}")
    folder.mkdir()
    command, env = [sys.executable, "-P", ROOT / "benchmarks" / "guide.py"], os.environ | {"PYTHONPATH": str(version)}
    return subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _cost(guide: subprocess.Popen[str], name: str) -> float:
    assert guide.stdin and guide.stdout
    print(name, file=guide.stdin, flush=True)
    return float(guide.stdout.readline())


def _full_room() -> list[Row]:
    with running_app(Path.cwd(), hosted=True) as url, ThreadPoolExecutor(VISITORS) as pool:
        server = next(child for child in psutil.Process().children() if "streamlit" in child.cmdline())
        _tour(Tab(url), "Teacher")  # loads the models and every page
        base = peak = _resident_mb(server)
        tabs, start = [Tab(url) for _ in NAMES], time.perf_counter()
        tours = [pool.submit(_tour, tab, name) for tab, name in zip(tabs, NAMES, strict=True)]
        while wait(tours, 1).not_done:
            peak = max(peak, _resident_mb(server))
        peak, taken = max(peak, _resident_mb(server)), time.perf_counter() - start
    errors = [error for tour in tours if (error := tour.exception())]
    logged = Path("app.log").read_text().count("Traceback")
    seen = [b"".join(data for _, data in tab.received) for tab in tabs]
    leaks = sum(other.encode() in data for name, data in zip(NAMES, seen, strict=True) for other in {*NAMES} - {name})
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
    tab.press("Who is my")  # the two versions end this suggestion differently
    tab.wait_for(name)

    tab.go("memory")
    tab.wait_for(name)
    tab.go("workshop")


def _resident_mb(server: psutil.Process) -> float:
    return server.memory_info().rss / 2**20
