"""Places, what is said of them, and the recommendation that comes of it."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from agent.dining.wishes import Budget, Wish
from agent.dining.words import word_set, words
from agent.reflection.critics import Check

NOT_PART_OF_A_NAME = word_set("the le la les l il el da and restaurant ristorante pizzeria trattoria cafe bar")


class Credit(BaseModel):
    """Where a place's facts come from."""

    source: str
    url: str = ""
    licence: str = ""
    licence_url: str = ""
    is_sample: bool = False


class Mention(BaseModel):
    """A comment that names a place. Its text is never serialised, so it reaches no checkpoint, log or prompt."""

    url: str
    votes: int
    against: bool = False
    text: str = Field(default="", exclude=True, repr=False)


class Place(BaseModel):
    """Every fact is as a source gives it, or empty. Only `why` and `number` are Steward's own."""

    name: str
    address: str = ""
    directions: str = ""
    area: str = ""
    phone: str = ""
    hours: str = ""
    price: str = ""
    budget: Budget | None = None
    latitude: float | None = None
    longitude: float | None = None
    description: str = ""
    heading: str = ""  # what the source files it under, such as "Seafood"
    kind: Literal["eat", "drink"] = "eat"
    credits: list[Credit] = []
    mentions: list[Mention] = []
    why: list[str] = []
    number: int = 0  # on its card


class Recommendation(BaseModel):
    """`phone_number` and `address` are those of the pick, which is the first place unless another was asked about."""

    answer: str
    phone_number: str = ""
    address: str = ""
    places: list[Place] = []
    pick: int = 0  # the number of the place that the answer is about
    numbered: list[str] = []  # the names behind the numbers 1, 2, 3 and so on, which follow-ups keep
    wish: Wish = Wish()  # what was understood, without what memory adds
    asks_for_town: bool = False
    searches: list[str] = []
    memory_used: list[str] = []
    turned_down: list[str] = []  # earlier picks, which a follow-up does not bring back
    failures: list[str] = []
    checks: list[Check] = []
    rewritten: bool = False  # the engine's answer failed its checks, and this one was composed from the sources

    @model_validator(mode="after")
    def _has_numbers(self) -> Self:
        """An answer that an earlier version stored has no numbers."""
        for position, place in enumerate(self.places, 1):
            place.number = place.number or position
        return self


def name_key(name: str) -> str:
    """What two spellings of one name share: "Pizzeria Da Nino" and "Nino's" give the same key."""
    every = [word for word in words(name) if word != "s"]
    return "".join([word for word in every if word not in NOT_PART_OF_A_NAME] or every).removesuffix("s")


def merge(places: list[Place]) -> list[Place]:
    """Join what different sources say about one place. Two places of one name in the same source stay separate."""
    by_name: dict[str, list[Place]] = {}
    for place in places:
        namesakes = by_name.setdefault(name_key(place.name), [])
        if namesakes and not _sources(place) & _sources(namesakes[0]):
            first = namesakes[0]
            gaps = {field: value for field, value in place if getattr(first, field) in ("", None)}
            both = {"credits": first.credits + place.credits, "mentions": first.mentions + place.mentions}
            namesakes[0] = first.model_copy(update=gaps | both)
        elif not any(words(place.address) == words(other.address) for other in namesakes):
            namesakes.append(place)
    return [place for namesakes in by_name.values() for place in namesakes]


def _sources(place: Place) -> set[str]:
    return {credit.source for credit in place.credits}
