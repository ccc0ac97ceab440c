"""What a message wants, and which of its words say who and what. `python -m training.chat` fits both models."""

import calendar
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from agent.models.embedder import Vector
from agent.models.linear import Linear

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
TOKEN = re.compile(r"['’]s\b|\w+(?:(?:[@.:+-]|['’](?!s\b))\w+)*|[?,:]")
MAX_TOKENS = 60
DAYS = {name.lower() for name in [*calendar.day_name, *calendar.month_name[1:], "today", "tomorrow", "tonight"]}
ROLES = ("other", "who", "what")
SURE = 0.55  # the chance from which an intent is acted on
# Intents that get much the same answer. Doubt within a family is no reason to ask the owner.
FAMILIES = [
    ("urgent", "unanswered"),
    ("question", "event", "mail"),
    ("free", "next_meeting"),
    ("fact", "note"),
    ("dining", "these_places"),
    ("hello", "thanks", "bye"),
    ("waiting", "promised", "due", "open"),
]


@dataclass
class Classifier:
    intents: list[str]
    messages: Linear  # from a message's embedding and words to its intent
    words: Linear  # from a word and its neighbours to its role

    def chances(self, text: str, vector: Vector, after_places: bool = False) -> dict[str, float]:
        """The chance of each intent, the likeliest first. "The second one" needs restaurants on the screen."""
        chances = self.messages.chances(message_features(text), vector)
        chances[self.intents.index("these_places")] *= 3 if after_places else 0
        return dict(sorted(zip(self.intents, (chances / chances.sum()).tolist(), strict=True), key=lambda it: -it[1]))

    def span(self, text: str, intent: str, role: str, doubt: float = 0.25) -> str:
        """The stretch of the message that has this role. It is empty if any word's chance is within `doubt` of even."""
        rows = word_features(text, intent)
        chances = [self.words.chances(features, np.empty(0, np.float32))[ROLES.index(role)] for _, features in rows]
        found = [token for (token, _), chance in zip(rows, chances, strict=True) if chance > 0.5]
        is_clear = all(abs(chance - 0.5) >= doubt for chance in chances)
        return text[found[0].start() : found[-1].end()] if found and is_clear else ""


def sure_intent(chances: dict[str, float]) -> str | None:
    best = next(iter(chances))
    family = next((family for family in FAMILIES if best in family), [best])
    return best if sum(chances.get(intent, 0) for intent in family) >= SURE else None


def message_features(text: str) -> dict[str, float]:
    """Words and pairs of words. They tell "who owes me" from "whom do I owe", which the embedding does not."""
    words = ["^", *TOKEN.findall(text.lower().replace("’", "'"))[:MAX_TOKENS]]
    names = {*words[1:], *map(" ".join, pairwise(words))}
    return {name: 2.4 / len(names) ** 0.5 for name in sorted(names)}


def word_features(text: str, intent: str) -> list[tuple[re.Match[str], dict[str, float]]]:
    tokens, rows = list(TOKEN.finditer(text)), []
    words = ["^", "^", *(token[0].lower().replace("’", "'") for token in tokens), "$"]
    words = ["<day>" if word in DAYS else "<number>" if word[0].isdigit() else word for word in words]
    for place, token in enumerate(tokens[:MAX_TOKENS]):
        earlier, before, word, after = words[place : place + 4]
        names = [f"is {word}", f"after {before}", f"two after {earlier}", f"before {after}", "any"]
        names += [f"capital {token[0].istitle() and place > 0}", f"address {'@' in word}", f"ends {word[-3:]}"]
        names += [f"somewhere after {it}" for it in words[2 : place + 2] if it in ("to", "about", "that", ":")]
        rows.append((token, dict.fromkeys([*names, *(f"{intent}: {name}" for name in names)], 1.0)))
    return rows


@cache
def load_classifier() -> Classifier:
    with np.load(WEIGHTS_FILE) as file:
        arrays = {name: file[name] for name in file}
    parts = ("names", "weights", "dense", "bias")
    models = (Linear(*(arrays[f"{model}.{part}"] for part in parts)) for model in ("messages", "words"))
    return Classifier(arrays["intents"].tolist(), *models)
