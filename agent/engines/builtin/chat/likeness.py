"""Sorting a phrase by the examples that it is most like."""

from collections.abc import Mapping

from agent.dining.vectors import Embed, vector_of


def most_like(text: str, kinds: Mapping[str, str], embed: Embed) -> tuple[str, float]:
    """The kind with the nearest example, and how near that is. A kind's examples are separated by `|`."""
    vector = embed(text)
    examples = [(example.strip(), kind) for kind, listed in kinds.items() for example in listed.split("|")]
    score, kind = max((float(vector_of(example, embed) @ vector), kind) for example, kind in examples)
    return kind, score
