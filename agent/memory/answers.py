"""The owner's answers to questions, kept to be offered again. They are never sent unasked."""

import re
from collections.abc import Callable
from datetime import datetime

from pydantic import Field

from agent.models.embedder import Vector, pack, unpack
from agent.notes import note
from agent.storage import Storage
from agent.storage.records import Record

SIMILAR = 0.6
MOST_OFFERED = 3
QUOTED = re.compile(r"“([^“”]+)”")


class Answer(Record):
    question: str
    answer: str
    at: datetime
    vector: str = Field(default="", repr=False)


class Answers:
    def __init__(self, storage: Storage, embed: Callable[[str], Vector], now: Callable[[], datetime]) -> None:
        self.table = storage.table("answers", Answer)
        self._embed, self._now = embed, now

    def keep(self, id: str, question: str, answer: str) -> Answer:
        note("memory written", f"{question}\n{answer}")
        vector = pack(self._vector(question))
        return self.table.put(Answer(id=id, question=question, answer=answer, at=self._now(), vector=vector))

    def similar(self, question: str) -> list[str]:
        """Earlier answers to questions like this one, newest first."""
        kept = self.table.all()
        if not kept:
            return []
        asked = self._vector(question)
        like = [a for a in kept if (unpack(a.vector) if a.vector else self._vector(a.question)) @ asked >= SIMILAR]
        answers = list(dict.fromkeys(a.answer for a in reversed(like)))[:MOST_OFFERED]
        if answers:
            note("memory read", "\n".join(answers))
        return answers

    def _vector(self, question: str) -> Vector:
        # Only the quoted question is embedded. The words around it are always the same, and would make all look alike.
        return self._embed(" ".join(QUOTED.findall(question)) or question)
