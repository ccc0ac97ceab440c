"""What the dining graph and the engine pass to each other."""

from abc import abstractmethod
from typing import Literal, Protocol

from pydantic import BaseModel

from agent.context import Context
from agent.dining.places import Place
from agent.dining.search import Result
from agent.dining.wishes import Wish

MAX_SEARCHES = 3

Intent = Literal["search", "refine", "another", "cheaper", "about_card", "talk"]
Fact = Literal["hours", "contact", "price"]


class Earlier(BaseModel):
    """What the latest restaurant answer left in the search controls."""

    wish: Wish = Wish()
    messages: int = 0  # how many of the owner's messages came before that answer
    asked_for_town: bool = False


class DiningRequest(BaseModel):
    """What a control or a message asks for. The wish includes what still holds of earlier messages."""

    intent: Intent
    wish: Wish = Wish()
    card: int = 0  # the number on the card that is meant, or 0 for the pick
    fact: Fact | None = None  # what is asked about that card


class Search(BaseModel):
    foods: list[str]
    place: str


class FinalAnswer(BaseModel):
    """An engine's answer. Code adds the address and phone number of the recommended place afterwards."""

    answer: str
    names: list[str] = []  # the places that the answer names, the pick first


class Situation(BaseModel):
    """Everything that is known in one turn."""

    said: list[str]  # the owner's messages, ending on the one to answer
    intent: Intent
    wish: Wish
    own_wish: Wish = Wish()  # without what memory adds
    memory_used: list[str] = []
    cards: list[Place] = []  # for a question about a card: those on the screen, with that one first
    on_screen: list[Place] = []  # the cards in their order, if this turn leaves them as they are
    fact: Fact | None = None
    numbered: list[str] = []  # for a follow-up: the names that already have numbers
    results: list[Result] = []
    rejected: FinalAnswer | None = None  # an answer that failed its checks
    objections: list[str] = []

    @property
    def may_search(self) -> bool:
        wants_a_place = self.intent not in ("talk", "about_card") and bool(self.wish.place)
        return wants_a_place and not self.rejected and len(self.results) < MAX_SEARCHES

    @property
    def best(self) -> Result | None:
        """The latest search that found something, or else the latest."""
        return next((result for result in reversed(self.results) if result.places), (self.results or [None])[-1])

    @property
    def places(self) -> list[Place]:
        return self.best.places if self.best else self.cards


class DiningEngine(Protocol):
    @abstractmethod
    def read_wish(
        self, context: Context, said: list[str], cards: list[Place], earlier: Earlier | None = None
    ) -> DiningRequest:
        """What the owner wants to eat after the last of their messages.

        `cards` are the places on the screen, the pick first, and `earlier` is what the search controls hold.
        """

    @abstractmethod
    def choose_place(self, context: Context, situation: Situation) -> Search | FinalAnswer:
        """Another search, or an answer that names a pick among the places found."""


def dining_engine(context: Context) -> DiningEngine:
    return context.engine
