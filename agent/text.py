"""Small helpers for text that every part of Steward uses."""

import re

ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Ft", "e.g", "i.e", "vs", "approx", "incl", "ca")
NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in ABBREVIATIONS)
BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+", re.M)
# Mail programs wrap long lines. A short line, or a list item, was broken on purpose.
WRAPPED_LINE = re.compile(r"(?:(?<=[^\n]{55})(?<!:)\n(?=[^\s*•-]) | \n(?=[a-z]))(?!\d{1,2}[.)]\ )", re.X)
SENTENCE_END = re.compile(
    rf"""(?<=[.!?])
    {NOT_ABBREVIATED}
    (?<!\b[A-HJ-Z]\.)                                  # an initial
    (?!(?<=\b[ap]\.m\.)\ (?:[a-z(]|[A-Z][A-Z]))        # 3 p.m. CET
    (?!(?:(?<=\b[A-Z][a-z][a-z]\.)|(?<=\bNo\.))\ \d)   # Oct. 12, No. 5
    (?!(?<=\b(?:etc|Inc|Ltd)\.)\ [a-z])                # Acme Inc. has
    \ + | (?<=[。！？])\ *""",
    re.X,
)


def sentences(text: str) -> list[str]:
    """The sentences of a text. Wrapped lines are joined, and each item of a list stands alone."""
    lines = BULLET.sub("", WRAPPED_LINE.sub(" ", text.replace("\r", ""))).splitlines()
    return [sentence for line in lines for sentence in SENTENCE_END.split(" ".join(line.split())) if sentence]


def storable(text: str) -> str:
    """The text without NUL characters or unpaired surrogates, which neither a database nor the embedder accepts."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode(errors="replace").decode()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
