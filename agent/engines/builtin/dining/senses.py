"""The embedder's guess at a word that no table knows: the nearest of three groups of examples."""

from typing import Literal

import numpy as np

from agent.dining.vectors import Embed, vector_of

Sense = Literal["place", "food", "other"]

EXAMPLES: dict[Sense, str] = {
    "place": "lisbon, osaka, denver, nairobi, lima, krakow, utrecht, brighton, tallinn, cape town, san diego, aix, "
    "chiang mai, trastevere, kreuzberg, camden, asakusa, le marais, mission district, north beach, gangnam, lund",
    "food": "goulash, ceviche, tiramisu, pierogi, jollof rice, bibimbap, meatballs, apple pie, tomato sauce, stew, "
    "olive oil, mushrooms, baklava, poutine, roast potatoes, lemonade, tagine, porridge, souvlaki, risotto, okra",
    "other": "secret, public, luck, debt, pain, a suit, uniform, charge, tears, advance, marketing, chemistry, dog, "
    "a wheelchair, fireplace, wedding, weather, lessons, parking, happy, elegant, reservation, laptop, celebrate",
}


def sense_of(phrase: str, embed: Embed) -> Sense:
    """Whether a phrase sounds most like a place, a food or neither."""
    vector = embed(f"in {phrase.lower()}")

    def nearness(sense: Sense) -> float:
        centre = np.sum([vector_of(f"in {example}", embed) for example in EXAMPLES[sense].split(", ")], axis=0)
        return float(centre @ vector / np.linalg.norm(centre))

    return max(EXAMPLES, key=nearness)
