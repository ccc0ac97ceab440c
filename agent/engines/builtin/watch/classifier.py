"""Two small linear models of what a sentence does, fitted by `python -m training.watch`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agent.models.linear import Linear

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
PARTS = ("names", "weights", "dense", "bias")
ROLES = ("other", "ask", "promise", "delivery", "deadline", "away")
RISKS = ("none", "payment", "bank details", "password")
NO_VECTOR = np.empty(0, np.float32)


class Models(NamedTuple):
    roles: Linear  # from the sentence's words
    risks: Linear  # from the sentence's words and the embedding of its mail


@cache
def load_models() -> Models:
    with np.load(WEIGHTS_FILE) as file:
        arrays = {name: file[name] if name.endswith("names") else file[name].astype(np.float32) for name in file}
    return Models(*(Linear(*(arrays[f"{model}.{part}"] for part in PARTS)) for model in Models._fields))
