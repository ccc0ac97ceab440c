"""The form of Steward's small fitted models. The scripts in training/ fit them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agent.models.embedder import Vector


@dataclass
class Linear:
    """A softmax over a weighted sum of named features and of an embedding."""

    names: np.ndarray
    weights: np.ndarray  # a row for each name, a column for each outcome
    dense: np.ndarray  # a row for each dimension of the embedding
    bias: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names.tolist())}

    def chances(self, features: dict[str, float], vector: Vector) -> np.ndarray:
        rows = self._rows
        known = {rows[name]: value for name, value in features.items() if name in rows}
        scores = self.bias + np.dot([*known.values()], self.weights.take([*known], axis=0)) + vector.dot(self.dense)
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()
