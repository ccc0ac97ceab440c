"""Takes one visitor on the tour for each name that it reads, and prints the processor seconds of the server.

`visitors` runs this as a script, with one version of Steward on PYTHONPATH. The app and the tour are that version's.
"""

import sys
from pathlib import Path

import psutil

from benchmarks.tab import Tab
from benchmarks.visitors import _tour
from tests.support.app import running_app

if __name__ == "__main__":
    with running_app(Path.cwd(), hosted=True) as url:
        [server] = psutil.Process().children()
        for name in sys.stdin:
            before, tab = server.cpu_times(), Tab(url)
            _tour(tab, name.strip())
            after = server.cpu_times()
            tab.close()
            print(after.user + after.system - before.user - before.system, flush=True)
