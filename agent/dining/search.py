"""One search: ask the sources, join what they say, and rank it."""

from collections.abc import Sequence

from pydantic import BaseModel

from agent.dining.findings import Source
from agent.dining.mentions import add_mentions
from agent.dining.places import Place, merge
from agent.dining.ranking import rank
from agent.dining.sources import SECONDS, ask_sources
from agent.dining.vectors import Embed
from agent.dining.wishes import Wish
from agent.notes import note
from agent.text import counted


class Result(BaseModel):
    query: str
    place: str
    places: list[Place] = []
    considered: int = 0
    remarks: list[str] = []
    failures: list[str] = []
    left_out: list[str] = []

    @property
    def label(self) -> str:
        return f"{self.query} in {self.place}"


def find_places(sources: Sequence[Source], wish: Wish, embed: Embed, seconds: float = SECONDS) -> Result:
    note("progress", f"Searching for {wish.query} in {wish.place}")
    found, failures = ask_sources(sources, wish, seconds)
    listed = merge([place for findings in found for place in findings.places])
    places = add_mentions(listed, [thread for findings in found for thread in findings.threads], wish.place)
    if places:
        note("progress", f"Ranking {counted(len(places), 'place')}")
    ranking = rank(places, wish, embed)
    return Result(
        query=wish.query,
        place=wish.place,
        places=ranking.places,
        considered=len(places),
        remarks=[findings.remark for findings in found if findings.remark] + ranking.caveats,
        failures=failures,
        left_out=ranking.left_out,
    )
