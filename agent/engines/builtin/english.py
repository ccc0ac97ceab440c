"""What every reader in the built-in engine shares: sentences and negations."""

import re

NEGATIONS = frozenset(
    """no not never nothing neither nor without cannot can't cant don't dont doesn't doesnt didn't won't wouldn't
    couldn't shouldn't isn't isnt aren't wasn't haven't hasn't""".split()  # noqa: SIM905
)
NEGATION = rf"(?:{'|'.join(sorted(NEGATIONS, key=lambda word: (-len(word), word)))})"  # for use inside a pattern

BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+", re.M)
# Mail programs wrap long lines. A short line, or a list item, was broken on purpose.
WRAPPED_LINE = re.compile(r"(?:(?<=[^\n]{55})(?<!:)\n(?=[^\s*•-]) | \n(?=[a-z]))(?!\d{1,2}[.)]\ )", re.X)
SENTENCE_END = re.compile(
    r"""(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bSt\.)(?<!\bMrs\.)(?<!\bProf\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)
    (?<!\b[A-HJ-Z]\.)
    (?!(?<=\b[ap]\.m\.)\ (?:[a-z(]|[A-Z]{2}))(?!(?<=\b[A-Z][a-z]{2}\.)\ \d)\ +""",
    re.X,
)


def sentences(text: str) -> list[str]:
    """Wrapped lines are joined, and each item of a list stands alone."""
    lines = BULLET.sub("", WRAPPED_LINE.sub(" ", text.replace("\r", ""))).splitlines()
    return [sentence for line in lines for sentence in SENTENCE_END.split(" ".join(line.split())) if sentence]


def verbose(pattern: str) -> re.Pattern[str]:
    """A pattern for any letter case, in which a space that counts is written with a backslash."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)
