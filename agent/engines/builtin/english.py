"""What every reader in the built-in engine shares: negations, and a way to write patterns."""

import re

NEGATIONS = frozenset(
    """no not never nothing neither nor without cannot can't cant don't dont doesn't doesnt didn't won't wouldn't
    couldn't shouldn't isn't isnt aren't wasn't haven't hasn't""".split()  # noqa: SIM905
)
NEGATION = rf"(?:{'|'.join(sorted(NEGATIONS, key=lambda word: (-len(word), word)))})"  # for use inside a pattern


def verbose(pattern: str) -> re.Pattern[str]:
    """A pattern for any letter case, in which a space that counts is written with a backslash."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)
