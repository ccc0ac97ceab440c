"""Whether a mail reports that something went wrong. The model is fitted by `python -m training.trouble`.

"Backup completed" and "Backup FAILED" have nearly the same embedding, so similarity alone cannot tell them apart.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from agent.mail.message import Email, Mail
from agent.mail.triage.excerpts import gist
from agent.memory.words import plain_words, stem_all
from agent.models.embedder import unpack
from agent.models.linear import Linear

WEIGHTS_FILE = Path(__file__).with_name("trouble.npz")
PARTS = ("names", "weights", "dense", "bias")
WORD_WEIGHT = 0.5  # against the embedding, which knows the words that the examples lack


def chance_of_trouble(mail: Mail) -> float:
    return float(_load_model().chances(trouble_features(mail), unpack(mail.vector))[1])


def trouble_features(email: Email) -> dict[str, float]:
    """Words and pairs of words. A long report does not dilute them, because one word may be all that differs."""
    words = _words(gist(email))
    pairs = map(" ".join, pairwise(words))
    return dict.fromkeys([*words, *pairs, *(f"subject: {word}" for word in _words(email.subject[:200]))], WORD_WEIGHT)


def _words(text: str) -> list[str]:
    """Of a number, all that matters is whether it is zero, as in "0 failed"."""
    return ["N" if word.isdigit() and word != "0" else word for word in stem_all(plain_words(text))]


@cache
def _load_model() -> Linear:
    with np.load(WEIGHTS_FILE) as file:
        return Linear(file["names"], *(file[part].astype(np.float32) for part in PARTS[1:]))
