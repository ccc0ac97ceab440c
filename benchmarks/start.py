"""A cold start: what the first visitor sees before the models have loaded, and what `steward --help` imports."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.measuring import Row, none_of
from benchmarks.tab import Tab
from tests.support.app import ROOT, running_app

MODEL_LIBRARIES = {"onnxruntime", "tokenizers", "huggingface_hub", "openai", "langchain_core", "langgraph"}


def measure() -> list[Row]:
    with running_app(Path.cwd()) as url:
        tab, start = Tab(url), time.perf_counter()
        tab.go("inbox")
        tab.wait_for("Sorting:", shown=False)
        done = time.perf_counter() - start
    heading, inbox = (
        next(at for at, data in tab.received if text in data) - start for text in (b"Built-in", b"Test mail")
    )
    was_loading = any(b"Loading the local model" in data for _, data in tab.received)
    return [
        Row("First page drawn before the model has loaded", "yes" if was_loading else "no", "yes", was_loading),
        Row("  to the heading, the inbox, the samples sorted", f"{heading:.1f}, {inbox:.1f}, {done:.1f} s"),
        none_of("Model libraries that `steward --help` imports", len(MODEL_LIBRARIES & _imported_by_help())),
    ]


def _imported_by_help() -> set[str]:
    command = [sys.executable, "-X", "importtime", "-m", "agent", "--help"]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
