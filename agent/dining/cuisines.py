"""Food knowledge from cuisines.toml: that ramen is Japanese, and that a pizzeria means pizza."""

import tomllib
from pathlib import Path

from agent.dining.words import stem_text

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _terms(text: str) -> list[str]:
    return [stem_text(term) for term in text.split(",") if term.strip()]


_SAME = {term: terms for terms in map(_terms, _TABLES["same"]) for term in terms}


def canonical(term: str) -> str:
    """One stemmed name for a thing, whichever of its names is given."""
    stemmed = stem_text(term)
    return _SAME.get(stemmed, [stemmed])[0]


def _things(text: str) -> frozenset[str]:
    return frozenset(canonical(term) for term in text.split(",") if term.strip())


_CUISINES = {canonical(name): _things(members) for name, members in _TABLES["cuisines"].items()}
_GROUPS = {canonical(name): _things(members) for name, members in _TABLES["groups"].items()}
_DIETS = {canonical(name): {"name": name, **diet} for name, diet in _TABLES["diets"].items()}
DIETS: list[str] = list(_TABLES["diets"])
FOODS = frozenset().union(_CUISINES, _GROUPS, *_CUISINES.values(), *_GROUPS.values())
MOODS = _things(_TABLES["moods"])
SHOPS = _things(_TABLES["shops"])


def names(term: str) -> frozenset[str]:
    """The stemmed names of this very thing."""
    return _names_of(frozenset([canonical(term)]))


def kinds(term: str) -> frozenset[str]:
    """The stemmed names of this thing and all that falls under it."""
    return _names_of(_under(frozenset([canonical(term)])))


def wider(term: str) -> frozenset[str]:
    """The stemmed names of the cuisines that are likely to have this dish."""
    dish = canonical(term)
    return _names_of(frozenset(name for name, members in _CUISINES.items() if dish in members))


def diet_name(term: str) -> str:
    """The usual name of a diet, or "" for anything else."""
    return _DIETS.get(canonical(term), {}).get("name", "")


def meeting_diet(diet: str) -> frozenset[str]:
    return names(diet) | _names_of(_under(_things(_DIETS.get(canonical(diet), {}).get("met_by", ""))))


def clashing_with(diet: str) -> frozenset[str]:
    return _names_of(_under(_things(_DIETS.get(canonical(diet), {}).get("clashes", ""))))


def is_drink(term: str) -> bool:
    return canonical(term) in _under(_things(_TABLES["drinks"]))


def is_known(term: str) -> bool:
    return canonical(term) in FOODS or canonical(term) in MOODS or bool(diet_name(term))


def _names_of(things: frozenset[str]) -> frozenset[str]:
    return frozenset(name for thing in things for name in _SAME.get(thing, [thing]))


def _members(thing: str) -> frozenset[str]:
    return _CUISINES.get(thing, frozenset()) | _GROUPS.get(thing, frozenset())


def _under(things: frozenset[str]) -> frozenset[str]:
    more = things.union(*map(_members, things))
    return things if more == things else _under(more)
