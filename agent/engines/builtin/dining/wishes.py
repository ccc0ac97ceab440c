"""Filling in the search controls from one message, by looking its words up in the tables of foods and diets."""

import re
from collections.abc import Iterator
from itertools import islice

from agent.dining import cuisines
from agent.dining.guide_words import PRICE_WORDS
from agent.dining.hours import day_named
from agent.dining.prices import SUM, sum_of
from agent.dining.vectors import Embed
from agent.dining.wishes import MAX_TERMS, Wish
from agent.dining.words import holds, simple
from agent.engines.builtin.dining.senses import sense_of
from agent.engines.builtin.dining.vocabulary import ANYWHERE, COMMAND_WORDS, ORDINARY, REFUSALS
from agent.engines.builtin.dining.whereabouts import find_place
from agent.memory.words import WORD

CLAUSE_END = re.compile(r"[,;:.!?]|\b(?:but|just|maybe|so|though|with|for|i|we)\b(?<!anything but)", re.IGNORECASE)
FINE_DINING = re.compile(r"\b(?:fine dining|money (?:is )?no object|(?<!\bi )(?<!\bwe )fancy(?! an?\b| some))\b", re.I)
BARE_LIMIT = re.compile(r"\b(?:under|below|less than|up to|at most|max) (\d{1,7})\b(?! ?(?:min|km|mile))", re.I)


def read_wish(text: str, weekday: int, embed: Embed) -> Wish:
    """The wish in one message. `weekday` is today's, counted from Monday."""
    place, rest = find_place(text, embed)
    wish = Wish(place=place, day=day_named(rest, weekday))
    if limit := SUM.search(text) or BARE_LIMIT.search(text):  # any sum of money in a wish is a limit
        currency, amount = sum_of(limit) if limit.re is SUM else ("", int(limit[1]))
        wish.currency, wish.max_price = currency, int(amount)
    for term, is_refused in islice(_terms(FINE_DINING.sub("expensive", rest)), 4 * MAX_TERMS):
        sense = "" if cuisines.is_known(term) else sense_of(term, embed)
        if budget := PRICE_WORDS.get(term):
            wish.budget = ("mid" if budget == "cheap" else "cheap") if is_refused else budget
        elif diet := cuisines.diet_name(f"no {term}" if is_refused else term):
            wish.diet.append(diet)
        elif is_refused:
            wish.avoid += [term] * (sense != "other")
        elif cuisines.canonical(term) in cuisines.FOODS or sense == "food":
            wish.foods.append(term)
        elif sense == "place" and not place and holds(simple(text), simple(f"{wish.maybe_place} {term}")):
            wish.maybe_place = f"{wish.maybe_place} {term}".strip()
        else:
            wish.extras.append(term)
    return wish.model_copy(update={name: list(dict.fromkeys(v))[:MAX_TERMS] for name, v in wish if isinstance(v, list)})


def _terms(text: str) -> Iterator[tuple[str, bool]]:
    """Each phrase that carries meaning, and whether it is refused."""
    for clause in CLAUSE_END.split(text):
        said, is_refused = WORD.findall(clause.lower()), False
        while said:
            size = next((n for n in (4, 3, 2) if len(said) >= n and cuisines.is_known(" ".join(said[:n]))), 1)
            term, said = " ".join(said[:size]), said[size:]
            is_empty = term in ORDINARY or term in ANYWHERE or term in COMMAND_WORDS or len(term) < 3
            is_lessened = term in ("too", "less") and not PRICE_WORDS.keys().isdisjoint(said[:1])
            if term in REFUSALS or is_lessened or (term, *said[:1]) in (("other", "than"), ("instead", "of")):
                is_refused = True
            elif term in PRICE_WORDS or (is_refused and term == "downtown") or not (is_empty or term[0].isdigit()):
                yield term, is_refused or said[:1] in (["allergy"], ["free"])
