"""What can be typed into a search box: words, "a phrase", from:someone and to:someone."""

import re
from typing import NamedTuple

MAX_QUERY = 1_000  # characters that are read

_PART = re.compile(r'(?:(?<!\S)(from|to): ?)?["“„]([^"“”]*)["“”]|(?<!\S)(from|to): ?([^\s"“”]+)', re.IGNORECASE)


class Typed(NamedTuple):
    words: str  # all that is outside quotation marks and filters
    phrases: list[str]
    people: list[tuple[str, str]]  # "from" or "to", and a name or an address


def parse(query: str) -> Typed:
    query = query[:MAX_QUERY]
    parts = [((it[1] or it[3] or "").lower(), (it[2] or it[4] or "").strip()) for it in _PART.finditer(query)]
    return Typed(
        words=" ".join(_PART.sub(" ", query).split()),
        phrases=[text for field, text in parts if text and not field],
        people=[(field, text) for field, text in parts if text and field],
    )
