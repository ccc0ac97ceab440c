"""Comparing words without regard to case, accents or endings."""

import unicodedata

from agent.memory.words import WORD, stem_all


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def words(text: str) -> list[str]:
    """The words in lower case and without accents."""
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return WORD.findall(text.casefold())


def simple(text: str) -> str:
    return " ".join(words(text))


def stem_text(text: str) -> str:
    return " ".join(stem_all(words(text)))


def holds(text: str, phrase: str) -> bool:
    """Whether the phrase is in the text as whole words. Both come from `simple`, or both from `stem_text`."""
    return bool(phrase) and f" {phrase} " in f" {text} "


def listed(items: list[str], joiner: str = "and") -> str:
    return f" {joiner} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
