"""Prints the processor seconds that a server spends on a tour.

It is run as a script, with one version of Steward on PYTHONPATH, and uses that version's app and its tour.
"""

from pathlib import Path
from statistics import median

import psutil

from benchmarks.tab import Tab
from benchmarks.visitors import _tour
from tests.support.app import running_app

NAMES = ("Quillon", "Marlowe", "Tamsin", "Okoro", "Ysolde")


def main() -> None:
    with running_app(Path.cwd(), hosted=True) as url:
        [server] = psutil.Process().children()

        def cost(name: str) -> float:
            before, tab = sum(server.cpu_times()[:2]), Tab(url)
            _tour(tab, name)
            tab.close()
            return sum(server.cpu_times()[:2]) - before

        cost("Teacher")  # loads the models and every page
        print(median(map(cost, NAMES)))


if __name__ == "__main__":
    main()
