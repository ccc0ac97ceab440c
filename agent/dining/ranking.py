"""Ranking places for a wish: rule out, score by words, cuisine and votes, then refine the best by meaning."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from agent.dining import cuisines
from agent.dining.evidence import find, names_any
from agent.dining.hours import is_open
from agent.dining.places import Place, name_key
from agent.dining.prices import lowest_price, with_budgets
from agent.dining.vectors import Embed, vector_of
from agent.dining.wishes import BUDGET_WORDS, Wish
from agent.dining.words import listed, stem_text, word_set
from agent.text import counted

SHOWN = 5
SHORTLIST = 24  # only these are embedded
MEANING_WEIGHT = 2.0
PRAISE = word_set(stem_text("best excellent great superb delicious favourite favorite famous outstanding amazing"))
CRITICISM = word_set(stem_text("overrated overpriced mediocre disappointing bland rude"))


@dataclass(frozen=True)
class Point:
    """One reason for or against a place. `meets` names the part of the wish that it satisfies."""

    score: float
    why: str = ""
    meets: str = ""


@dataclass
class Ranking:
    places: list[Place] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)  # where the places fall short of the wish
    left_out: list[str] = field(default_factory=list)  # places that fit, but that the owner marked "not for me"


def food(place: Place, wish: Wish) -> Iterator[Point]:
    for term in wish.foods:
        exact, kind = find(place, cuisines.names(term)), find(place, cuisines.kinds(term))
        if kind.word:
            why = f"Mentions “{exact.word}”" if exact.word else f"Mentions “{kind.word}”, which fits “{term}”"
            yield Point(2 * kind.strength + exact.strength, why, "food")
        elif (guess := find(place, cuisines.wider(term))).word:
            yield Point(guess.strength, f"Described as {guess.word}, so it may have {term}", "cuisine")


def diet(place: Place, wish: Wish) -> Iterator[Point]:
    matches = [find(place, cuisines.meeting_diet(name)) for name in wish.diet]
    if matches and all(match.word for match in matches):
        said = listed(list(dict.fromkeys(match.word.lower() for match in matches)))
        yield Point(1.5 * min(match.strength for match in matches), f"Mentions {said} food", "diet")
    elif matches:
        yield Point(0, f"No word on {listed(wish.diet)} food")


def price(place: Place, wish: Wish) -> Iterator[Point]:
    if wish.budget and place.budget == wish.budget:
        yield Point(1, BUDGET_WORDS[wish.budget].capitalize(), "budget")
    elif {wish.budget, place.budget} == {"cheap", "splurge"}:
        yield Point(-1.5)
    if _within_limit(place, wish):
        is_at_limit = (lowest := lowest_price(place)) and lowest[1] == wish.max_price
        yield Point(-1 if is_at_limit else 1, f"Prices start {'at' if is_at_limit else 'within'} your limit", "limit")
    elif wish.cheaper_than:
        yield Point(0, "In a lower price band")
    elif wish.max_price:
        yield Point(-1.5 * (place.budget == "splurge"), "No price to compare with your limit")


def day(place: Place, wish: Wish) -> Iterator[Point]:
    if wish.day and is_open(place.hours, wish.day):
        yield Point(1, f"Open on {wish.day}", "day")


def extras(place: Place, wish: Wish) -> Iterator[Point]:
    for term in wish.extras:
        is_mood = cuisines.canonical(term) in cuisines.MOODS  # a place called "Garden" need not have one
        if (match := find(place.model_copy(update={"name": ""}) if is_mood else place, cuisines.names(term))).word:
            yield Point(1.5 * match.strength, f"Mentions “{match.word}”", f"extra {term}")


def votes(place: Place, _: Wish) -> Iterator[Point]:
    """Votes count by their logarithm, so that several people who agree outweigh one popular comment."""
    for against, sign, verb in ((False, 1, "Recommended"), (True, -1.5, "Advised against")):
        if counts := [mention.votes for mention in place.mentions if mention.against == against]:
            why = f"{verb} in {counted(len(counts), 'Reddit comment')} with {sum(counts)} votes"
            yield Point(sign * sum(math.log10(1 + max(count, 0)) for count in counts), why)


def tastes(place: Place, wish: Wish) -> Iterator[Point]:
    if name_key(place.name) in map(name_key, wish.liked_places):
        yield Point(1, "You liked it before")
    for term in wish.liked_foods:
        if not wish.foods and find(place, cuisines.kinds(term)).word:
            yield Point(0.5, f"You like {term}")


def quality(place: Place, _: Wish) -> Iterator[Point]:
    yield Point(0.3 * bool(place.address) + 0.15 * bool(place.phone) + 0.1 * bool(place.description))
    place = place.model_copy(update={"mentions": []})  # votes already speak for the comments
    if find(place, CRITICISM).word:
        yield Point(-0.5, "The reviews are mixed")
    elif find(place, PRAISE).word:
        yield Point(0.25, "Well spoken of")
    if find(place, cuisines.SHOPS).word:
        yield Point(-1.5)


SCORERS: list[Callable[[Place, Wish], Iterator[Point]]] = [food, diet, price, day, extras, votes, tastes, quality]
Scored = tuple[Place, list[Point]]


def rank(places: list[Place], wish: Wish, embed: Embed) -> Ranking:
    """The places that fit, best first. If none fits, the list is empty."""
    allowed = [place for place in with_budgets(places) if not _ruled_out(place, wish)]
    scored = [(place, [point for scorer in SCORERS for point in scorer(place, wish)]) for place in allowed]
    if wish.foods:
        scored = [pair for pair in scored if _meets(pair, "food") or _meets(pair, "cuisine")]
    if wish.diet:
        sure = _meeting(scored, "diet")
        unsure = [pair for pair in scored if not _meets(pair, "diet") and not _clashes(pair[0], wish)]
        # If no place that suits the diet names the dish, add the places that name the dish after them.
        scored = sure + ([] if _meeting(sure, "food") else _meeting(unsure, "food")) if sure else unsure
    shortlist = sorted(scored, key=_by_words, reverse=True)[: SHORTLIST + len(wish.skip)]

    def by_words_and_meaning(pair: Scored) -> tuple[bool, bool, bool, float]:
        place, (has_diet, has_food, is_in_limit, score) = pair[0], _by_words(pair)
        meaning = vector_of(f"{place.name}. {place.description[:400]}", embed) @ wanted
        return has_diet, has_food, is_in_limit, score + MEANING_WEIGHT * float(meaning)

    about = wish.query if wish.foods or wish.extras or wish.diet else "a good restaurant for a meal"
    wanted = embed(about)  # the owner's words stay out of the cache that all visitors share
    best: dict[str, Scored] = {}
    for pair in sorted(shortlist, key=by_words_and_meaning, reverse=True):
        best.setdefault(name_key(pair[0].name), pair)  # one branch of a chain is enough
    unwanted = set(map(name_key, wish.skip))
    shown = [pair for key, pair in best.items() if key not in unwanted][:SHOWN]
    left_out = [place.name for key, (place, _) in list(best.items())[:SHOWN] if key in unwanted]
    explained = [place.model_copy(update={"why": [p.why for p in points if p.why]}) for place, points in shown]
    return Ranking(explained, list(_caveats(shown[0], wish)) if shown else [], left_out)


def _ruled_out(place: Place, wish: Wish) -> bool:
    is_in_limit, bands = _within_limit(place, wish), list(BUDGET_WORDS)
    lower_bands = bands[: bands.index(wish.cheaper_than)] if wish.cheaper_than else None
    return (
        place.name in wish.turned_down
        or any(names_any(place, cuisines.kinds(term)) for term in wish.avoid)
        or (place.kind == "drink" and not any(map(cuisines.is_drink, wish.foods)))
        or is_in_limit is False
        or (is_in_limit is None and lower_bands is not None and place.budget not in lower_bands)
        or (wish.day is not None and is_open(place.hours, wish.day) is False)
        or sum(point.score for point in votes(place, wish)) < 0
    )


def _within_limit(place: Place, wish: Wish) -> bool | None:
    """None if there is no limit, or no price in the limit's currency."""
    lowest = lowest_price(place) if wish.max_price else None
    if not (wish.max_price and lowest) or (wish.currency and lowest[0] not in ("", wish.currency)):
        return None
    return lowest[1] <= wish.max_price


def _clashes(place: Place, wish: Wish) -> bool:
    """Whether a place is built around what the diet leaves out. What was asked for by name is let through."""
    asked = frozenset().union(*map(cuisines.kinds, wish.foods))
    return any(find(place, cuisines.clashing_with(name) - asked).strength >= 0.9 for name in wish.diet)


def _caveats(first: Scored, wish: Wish) -> Iterator[str]:
    if wish.foods and not _meets(first, "food"):
        yield f"Nothing that fits mentions {listed(wish.foods, 'or')} by name, so this is the nearest cuisine."
    if wish.diet and not _meets(first, "diet"):
        yield f"I found no word on {listed(wish.diet)} food there, so ask before you go."
    if wish.budget and not _meets(first, "budget"):
        yield f"I could not confirm that it is {BUDGET_WORDS[wish.budget]}."
    if wish.max_price and not _meets(first, "limit"):
        yield "I could not confirm that it is within your limit."
    if wish.day and not _meets(first, "day"):
        gap = f"Its hours do not say whether it opens on {wish.day}" if first[0].hours else "No source gives its hours"
        yield f"{gap}, so ask before you go."
    missed = [term for term in wish.foods if _meets(first, "food") and not find(first[0], cuisines.kinds(term)).word]
    if missed := missed + [term for term in wish.extras if not _meets(first, f"extra {term}")]:
        yield f"Its listing does not mention {listed([f'“{term}”' for term in missed], 'or')}."


def _meets(pair: Scored, part: str) -> bool:
    return any(point.meets == part for point in pair[1])


def _meeting(scored: list[Scored], part: str) -> list[Scored]:
    return [pair for pair in scored if _meets(pair, part)]


def _by_words(pair: Scored) -> tuple[bool, bool, bool, float]:
    return _meets(pair, "diet"), _meets(pair, "food"), _meets(pair, "limit"), sum(point.score for point in pair[1])
