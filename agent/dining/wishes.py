"""What someone wants to eat, and where."""

from typing import Literal, Self, get_args

from pydantic import BaseModel

from agent.dining import cuisines
from agent.dining.words import listed

MAX_REQUEST = 2000
MAX_TERMS = 8

Budget = Literal["cheap", "mid", "splurge"]
BUDGET_WORDS: dict[Budget, str] = {"cheap": "cheap", "mid": "mid-range", "splurge": "upmarket"}
Day = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
DAYS: tuple[Day, ...] = get_args(Day)


class Wish(BaseModel):
    place: str = ""  # narrowest part first, as in "Old Town, Tallinn"
    maybe_place: str = ""  # a word that may be a town. It is offered to the owner, and is not searched for
    near: list[str] = []  # places spoken of before, in which `place` may be a district
    foods: list[str] = []
    extras: list[str] = []  # moods and other words, which rank places and rule none out
    avoid: list[str] = []
    diet: list[str] = []
    budget: Budget | None = None
    max_price: int | None = None
    currency: str = ""
    day: Day | None = None
    cheaper_than: Budget | None = None  # after "cheaper": a place with no price must be in a lower band than this
    ignores_tastes: bool = False  # the owner took a remembered diet, dislike or price level out of the controls
    skip: list[str] = []  # names not to offer
    turned_down: list[str] = []  # picks that were refused in this conversation
    liked_places: list[str] = []
    liked_foods: list[str] = []

    @property
    def query(self) -> str:
        return " ".join([*self.diet, *self.extras, *(self.foods or ["places to eat"])])

    @property
    def in_words(self) -> str:
        """The wish as the message that the conversation shows when the controls are used."""
        parts = [
            " ".join(filter(None, [self.budget and BUDGET_WORDS[self.budget], self.query])),
            self.place and f"in {self.place}",
            self.avoid and f"without {listed(self.avoid, 'or')}",
            self.max_price and f"for up to {self.currency}{self.max_price}",
            self.day and f"on {self.day}",
        ]
        text = " ".join(map(str, filter(None, parts)))
        return text[0].upper() + text[1:]

    def changed_by(self, new: "Wish", drops_food: bool = False) -> Self:
        """This wish after a later message. Each control keeps its value unless the message gives it another."""
        wanted = {name for food in new.foods for name in cuisines.names(food)}
        refused = {name for food in new.avoid for name in cuisines.kinds(food)}
        given_up = set(map(cuisines.diet_name, new.avoid))  # "not vegan"
        avoid = [food for food in self.avoid if not cuisines.kinds(food) & wanted] + new.avoid
        is_new_meal, has_moved = bool(new.foods or drops_food), new.place and self.place not in ("", new.place)
        # A limit that came from "cheaper" was about one meal, and a sum is in one town's money.
        prices = new if new.max_price or new.budget or has_moved or (is_new_meal and self.cheaper_than) else self
        changes = {
            "place": new.place or self.place,
            "maybe_place": new.maybe_place,
            "near": [self.place, *self.near][:3] if has_moved else self.near,
            "foods": new.foods if is_new_meal else [food for food in self.foods if not cuisines.names(food) & refused],
            "extras": new.extras if is_new_meal else new.extras or self.extras,
            "diet": [diet for diet in dict.fromkeys(self.diet + new.diet) if diet not in given_up],
            "avoid": [food for food in dict.fromkeys(avoid) if not cuisines.diet_name(food)],
            "day": new.day or self.day,
            "ignores_tastes": self.ignores_tastes and not is_new_meal,
        }
        kept = prices.model_dump(include={"budget", "max_price", "currency", "cheaper_than"})
        return self.model_copy(update=changes | kept)
