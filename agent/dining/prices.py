"""Works out how expensive a place is, from whatever its source says."""

import re
from collections import defaultdict

from agent.dining.guide_words import BUDGETS
from agent.dining.places import Budget, Place
from agent.dining.words import words

AMOUNT = re.compile(r"\d{1,3}(?:,\d{3}){1,3}|\d{1,9}")
CURRENCY = re.compile(r"[€$£¥₹₩฿]")
SIGNS: dict[int, Budget] = {1: "cheap", 2: "mid", 3: "splurge", 4: "splurge"}
ENOUGH_TO_COMPARE = 6


def lowest_price(place: Place) -> tuple[str, int] | None:
    """The currency sign, if there is one, and the first amount."""
    amount, sign = AMOUNT.search(place.price), CURRENCY.search(place.price)
    return (sign[0] if sign else "", int(amount[0].replace(",", ""))) if amount else None


def with_budgets(places: list[Place]) -> list[Place]:
    """Give a price band to the places that lack one.

    It comes from a mark such as "$$", from the price compared with others in town, or from a word such as "cheap".
    """
    amounts: defaultdict[str, list[int]] = defaultdict(list)
    for sign, amount in sorted(filter(None, map(lowest_price, places))):
        amounts[sign].append(amount)

    def band(place: Place) -> Budget | None:
        if place.price and not CURRENCY.sub("", place.price):
            return SIGNS.get(len(place.price))
        if (price := lowest_price(place)) and len(others := amounts[price[0]]) >= ENOUGH_TO_COMPARE:
            low, high = others[len(others) // 3], others[len(others) * 3 // 4]
            return "cheap" if price[1] < low else "splurge" if price[1] > high else "mid"
        said = words(f"{place.price} {place.description}")
        plain = {word for number, word in enumerate(said) if not {"not", "t"} & set(said[max(number - 3, 0) : number])}
        return next((budget for budget, known in BUDGETS.items() if plain & known), None)

    return [place if place.budget else place.model_copy(update={"budget": band(place)}) for place in places]
