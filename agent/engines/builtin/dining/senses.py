"""The embedder's guess at a word that no table knows."""

from typing import Literal

import numpy as np

from agent.dining.vectors import Embed, vector_of

Sense = Literal["place", "food", "other"]

EXAMPLES: dict[Sense, str] = {
    "place": "a city, a town in Europe, a city in Asia, a city in the United States, a city in South America, "
    "a city in Africa, the capital of a country",
    "food": "a dish, a kind of food, a meal cooked with meat or vegetables, a sweet dessert, a cuisine, "
    "a fruit or vegetable",
    "other": "a feeling, a person, an adjective, an event or occasion, a time, an everyday object, "
    "work and business, an activity",
}
MARGINS: dict[Sense, float] = {"place": 0.015, "food": 0.035, "other": 0}  # by which a sense must win


def sense_of(phrase: str, embed: Embed) -> Sense:
    """Whether a phrase sounds more like a place, a food or neither."""

    def nearness(sense: Sense) -> float:
        centre = np.sum([vector_of(example, embed) for example in EXAMPLES[sense].split(", ")], axis=0)
        return float(centre @ embed(f"what is {phrase.lower()}?") / np.linalg.norm(centre))

    second, first = sorted(EXAMPLES, key=nearness)[-2:]
    return "other" if nearness(first) - nearness(second) < MARGINS[first] else first
