"""Text as the word stems that search compares."""

import re
from functools import lru_cache

from Stemmer import Stemmer

WORD = re.compile(r"[^\W_]+")
CONTRACTION = re.compile(r"(?<=\w)['’](?:s|m|d|ll|re|ve|t)\b")
_COMMON = """
    a about after again all also am an and any are as at be been before being but by can could did didn do does doesn
    doing don for from had has have having he her here hers him his how i if in into is isn it its just me might mine my
    no nor not of off on once or our ours out over shall she should so some such than that the their theirs them then
    there these they this those to too up us very was wasn we were what when where which while who whom whose why will
    with would you your yours
"""
STOP_WORDS = frozenset(_COMMON.split())


def stems(text: str) -> list[str]:
    words = WORD.findall(CONTRACTION.sub("", text.casefold()))
    return [stem(word) for word in words if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer may not be shared between threads, and one without a cache costs nothing to make.
    return Stemmer("english", 0).stemWord(word)
