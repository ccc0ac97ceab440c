"""Checks whether a place's listing supports what the owner asked for."""

import re
from typing import NamedTuple

from agent.dining.places import Place
from agent.dining.words import holds, stem_text
from agent.memory.words import WORD

CLAUSE_END = re.compile(r"[,;:.!?()]|\bbut\b", re.IGNORECASE)
# What follows these, to the end of the clause, is not on offer here: "no vegan dishes", "next to the fish market".
DENIAL = re.compile(
    r"\b(?:no|not(?! only| just| to be missed| miss)|non|nothing|without|never|unlike|few|tired of|instead of"
    r"|next (?:door )?to|opposite|across from)\b|n['’]t\b(?! miss| beat| go wrong)",
    re.IGNORECASE,
)
DENIED_AFTERWARDS = re.compile(r"\b(?:beware|struggle|elsewhere|should avoid|out of luck)\b", re.IGNORECASE)
LEAD_WORDS = 14


class Match(NamedTuple):
    strength: float = 0
    word: str = ""  # as the source writes it


def find(place: Place, terms: frozenset[str]) -> Match:
    """The strongest sign of any stemmed term. A name or an opening line says more than a passing mention."""
    description = _affirmed(place.description)
    said = " . ".join(mention.text for mention in place.mentions if not mention.against)
    texts = [
        (1.0, place.name),
        (1.0, place.heading),
        (0.9, " ".join(word for word in description.split()[:LEAD_WORDS] if "-style" not in word)),
        (0.7, description),
        (0.7, _affirmed(said)),
    ]
    found = [(weight, term, text) for weight, text in texts if text for term in _among(text, terms)]
    if not found:
        return Match()
    weight, term, text = found[0]
    return Match(weight + 0.06 * min(len(found) - 1, 5), _as_written(term, text))


def names_any(place: Place, terms: frozenset[str]) -> bool:
    """Whether a listing mentions any excluded term. Every mention counts, except a plain negation such as "no pork"."""
    text = " ".join([place.name, place.area, place.heading, place.description, *(said.text for said in place.mentions)])
    stemmed = stem_text(text)
    return any(not holds(stemmed, f"no {term}") and not holds(stemmed, f"{term} free") for term in _among(text, terms))


def _among(text: str, terms: frozenset[str]) -> list[str]:
    stemmed = stem_text(text)
    return sorted(term for term in terms if term in stemmed and holds(stemmed, term))


def _affirmed(text: str) -> str:
    clauses = [clause for clause in CLAUSE_END.split(text) if not DENIED_AFTERWARDS.search(clause)]
    return " ".join(DENIAL.split(clause, maxsplit=1)[0] for clause in clauses)


def _as_written(term: str, text: str) -> str:
    said, size = WORD.findall(text), len(term.split())
    phrases = (" ".join(said[start : start + size]) for start in range(len(said)))
    return next((phrase for phrase in phrases if stem_text(phrase) == term), term)
