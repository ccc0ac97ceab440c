"""Texts that are compared again and again, such as listings, are embedded once.

All visitors share these vectors, so never pass a visitor's own words to `vector_of`.
"""

from collections.abc import Callable

from agent.dining.cache import Cache
from agent.models.embedder import Vector

Embed = Callable[[str], Vector]

_vectors: Cache[Vector] = Cache(seconds=24 * 3600, size=5000)


def vector_of(text: str, embed: Embed) -> Vector:
    return _vectors.fetch(text, lambda: embed(text))
