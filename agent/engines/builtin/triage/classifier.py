"""Three small linear models, fitted by `python -m training.fit`, and what they make of a mail."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from agent.engines.builtin.triage.kinds import KINDS
from agent.engines.builtin.triage.sentences import own_words, possible_requests, sentence_features, words_of
from agent.engines.builtin.triage.signals import CROWD, GROUP, find_cues, find_signals
from agent.mail.message import Email
from agent.mail.triage.excerpts import gist
from agent.memory.rules import CLASSES, Classification
from agent.models.embedder import Vector
from agent.models.linear import Linear

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
CUE_WEIGHT = 0.6

Name = TypeVar("Name", bound=str)


class Request(NamedTuple):
    """The sentence most likely to ask something of the reader."""

    chance: float
    sentence: str


class Prediction(NamedTuple):
    chances: dict[Classification, float]
    kinds: dict[str, float]
    request: Request
    signals: set[str]

    @property
    def likeliest(self) -> Classification:
        return max(self.chances, key=self.chances.__getitem__)

    def kind(self) -> str:
        """The likeliest kind within the likeliest class."""
        likeliest = self.likeliest
        among = (name for name, kind in KINDS.items() if kind.classification == likeliest)
        return max(among, key=self.kinds.__getitem__)

    def without(self, ruled_out: Collection[str]) -> "Prediction":
        """The prediction, given that the mail is of none of these kinds."""
        kinds = {name: 0 if name in ruled_out else chance for name, chance in self.kinds.items()}
        chances: dict[Classification, float] = {}
        for classification, chance in self.chances.items():
            among = [name for name, kind in KINDS.items() if kind.classification == classification]
            chances[classification] = chance * sum(kinds[it] for it in among) / sum(self.kinds[it] for it in among)
        return self._replace(chances=_as_shares(chances), kinds=_as_shares(kinds))


@dataclass
class Classifier:
    asking: dict[str, float]  # each sentence feature's weight towards "this asks for an answer"
    classes: Linear
    kinds: Linear

    def read(self, email: Email, vector: Vector, owner_address: str, owner_name: str) -> Prediction:
        request = find_request(self.asking, possible_requests(email))
        signals = find_signals(email, own_words(email), owner_address, owner_name)
        features = mail_features(email, signals, request)
        kinds = dict(zip(KINDS, self.kinds.chances(features, vector).tolist(), strict=True))
        chances = dict(zip(CLASSES, (self.classes.chances(features, vector) / 2).tolist(), strict=True))
        for name, chance in kinds.items():
            chances[KINDS[name].classification] += chance / 2
        return Prediction(chances, kinds, request, signals)


def _as_shares(chances: dict[Name, float]) -> dict[Name, float]:
    total = sum(chances.values())
    return {name: chance / total for name, chance in chances.items()}


def find_request(asking: dict[str, float], sentences: Iterable[str]) -> Request:
    scored = ((sum(asking.get(name, 0) * value for name, value in sentence_features(s).items()), s) for s in sentences)
    score, sentence = max(scored)
    return Request(float(1 / (1 + np.exp(-score))), sentence)


def mail_features(email: Email, signals: set[str], request: Request) -> dict[str, float]:
    text = gist(email)
    words = set(words_of(text))
    features = {word: 1.5 / len(words) ** 0.5 for word in words} | dict.fromkeys(find_cues(email, text), CUE_WEIGHT)
    # The wider the audience, the less a question is put to the owner.
    asks = "a request to a crowd" if signals & CROWD else "a request to a group" if signals & GROUP else "a request"
    return features | {f"is {signal}": 1.0 for signal in signals} | {asks: 2 * request.chance}


@cache
def load_classifier() -> Classifier:
    with np.load(WEIGHTS_FILE) as file:
        arrays = {name: file[name] if name.endswith("names") else file[name].astype(np.float32) for name in file}

    def linear(model: str) -> Linear:
        return Linear(*(arrays[f"{model}.{part}"] for part in ("names", "weights", "dense", "bias")))

    asking = dict(zip(arrays["asking.names"].tolist(), arrays["asking.weights"].tolist(), strict=True))
    return Classifier(asking, linear("classes"), linear("kinds"))
