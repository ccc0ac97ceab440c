"""Works out how expensive a place is, from whatever its source says."""

import re
from collections import defaultdict

from agent.dining.guide_words import BUDGETS
from agent.dining.places import Place
from agent.dining.wishes import Budget
from agent.dining.words import words
from agent.errors import InputError
from agent.text import sentences

AMOUNT = re.compile(r"\d{1,3}(?:[,.]\d{3}){1,3}(?!\d)|\d{1,9}(?:[.,]\d\d?(?!\d))?")
CURRENCY = re.compile(r"[€$£¥₹₩฿]")
CURRENCY_NAMES = {"eur": "€", "euro": "€", "usd": "$", "dollar": "$", "buck": "$", "gbp": "£", "quid": "£"}
CURRENCY_NAMES |= {"pound": "£", "jpy": "¥", "yen": "¥", "円": "¥", "￥": "¥"}
# "¥900", "12.50 €" or "15-20 euros". Of a range, the lower end is taken.
SUM = re.compile(
    rf"({CURRENCY.pattern}|￥) ?({AMOUNT.pattern})|(?<![\d.,:])({AMOUNT.pattern})(?: ?[-–] ?[\d.,]{{1,9}})? ?"
    rf"({CURRENCY.pattern}(?! ?\d)|(?:{'|'.join(CURRENCY_NAMES)})(?=s?\b))",
    re.IGNORECASE,
)
SIGNS: dict[int, Budget] = {1: "cheap", 2: "mid", 3: "splurge", 4: "splurge"}
ENOUGH_TO_COMPARE = 6


def sum_of(match: re.Match[str]) -> tuple[str, float]:
    """The currency sign and the amount in a match of `SUM`."""
    currency = (match[1] or match[4]).lower()
    return CURRENCY_NAMES.get(currency, currency), _number(match[2] or match[3])


def read_limit(text: str) -> tuple[str, int | None]:
    """The currency sign and the amount in the box for a price limit, which may be empty."""
    if not (text := text.strip()):
        return "", None
    money = SUM.fullmatch(text.removesuffix("s"))
    currency, amount = sum_of(money) if money else ("", _number(text) if AMOUNT.fullmatch(text) else 0)
    if amount < 1:
        raise InputError("Give the price limit as one sum, such as 20 or €20.")
    return currency, int(amount)


def lowest_price(place: Place) -> tuple[str, float] | None:
    """The currency sign, if there is one, and the first sum in the listing's price or else in its description."""
    if money := SUM.search(place.price):
        return sum_of(money)
    if amount := AMOUNT.search(place.price):
        return "", _number(amount[0])
    return sum_of(money) if (money := _described_sum(place)) else None


def price_text(place: Place) -> str:
    """The listing's price, or else the sentence of its description that names one."""
    said = sentences(place.description) if _described_sum(place) else []
    return place.price or next((sentence for sentence in said if SUM.search(sentence)), "")


def _described_sum(place: Place) -> re.Match[str] | None:
    # In prose, "2 pounds" is more often a weight.
    return next((money for money in SUM.finditer(place.description) if (money[4] or "").lower() != "pound"), None)


def _number(amount: str) -> float:
    return float(re.sub(r"[,.](?=\d{3})", "", amount).replace(",", "."))


def with_budgets(places: list[Place]) -> list[Place]:
    """Give a price band to the places that lack one.

    It comes from a mark such as "$$", from the price compared with others in town, or from a word such as "cheap".
    """
    amounts: defaultdict[str, list[float]] = defaultdict(list)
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
