"""Labelled mail, and how a triager's verdicts compare with the labels."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, ValidationError

from agent.errors import InputError, explain
from agent.mail.message import Email
from agent.mail.reading.mime import read_message
from agent.memory.rules import CLASSES, Classification

FORMAT = 'Each line needs a JSON object with "label" and "raw", in UTF-8.'


class Labelled(NamedTuple):
    email: Email
    label: Classification
    owner: str  # empty if the line names none


class _Line(BaseModel):
    label: Annotated[Classification, BeforeValidator(lambda label: str(label).strip().lower())]
    raw: str
    owner: str | None = None


class Confusion:
    """`counts[label, predicted]` is how often mail with that label got that verdict."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.counts = Counter(pairs)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def accuracy(self) -> float:
        return sum(self.counts[name, name] for name in CLASSES) / (self.total or 1)

    @property
    def buried(self) -> int:
        """Mail that needed an answer and was ignored."""
        return self.counts["respond", "ignore"]

    def __str__(self) -> str:
        rows = [("label \\ verdict", *CLASSES)]
        rows += [(label, *(str(self.counts[label, verdict]) for verdict in CLASSES)) for label in CLASSES]
        table = [f"{name:<16}" + "".join(f"{cell:>9}" for cell in cells) for name, *cells in rows]
        return "\n".join([f"Accuracy {self.accuracy:.1%} on {self.total} mails, {self.buried} buried", *table])


def read_labelled(data: bytes) -> list[Labelled]:
    """JSON Lines of `label`, `raw` (a whole message) and optionally `owner`."""
    cases = []
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = _Line.model_validate_json(line)
            cases.append(Labelled(read_message(row.raw.encode()), row.label, row.owner or ""))
        except ValidationError as error:
            raise InputError(f"Line {number}: {explain(error)} {FORMAT}") from None
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
    if not cases:
        raise InputError(f"The file holds no labelled mail. {FORMAT}")
    return cases
