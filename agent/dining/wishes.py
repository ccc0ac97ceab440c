"""What someone wants to eat, and where."""

from pydantic import BaseModel

from agent.dining.places import Budget

MAX_REQUEST = 2000
MAX_TERMS = 8


class Wish(BaseModel):
    place: str = ""  # narrowest part first, as in "Old Town, Tallinn"
    near: list[str] = []  # places spoken of before, in which `place` may be a district
    foods: list[str] = []
    extras: list[str] = []  # moods and other words, which rank places and rule none out
    avoid: list[str] = []
    diet: list[str] = []
    budget: Budget | None = None
    max_price: int | None = None
    currency: str = ""
    skip: list[str] = []  # names not to offer
    turned_down: list[str] = []  # picks that were refused in this conversation
    liked_places: list[str] = []
    liked_foods: list[str] = []

    @property
    def query(self) -> str:
        return " ".join([*self.diet, *self.extras, *(self.foods or ["places to eat"])])
