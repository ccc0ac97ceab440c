"""What memory adds to a wish, and what "liked" and "not for me" add to memory."""

from agent.dining import cuisines
from agent.dining.ranking import BUDGET_WORDS
from agent.dining.wishes import Wish
from agent.dining.words import listed
from agent.memory.preferences import Origin, Preferences, Proposal
from agent.memory.rules import Rule, Tastes
from agent.storage.records import new_id

MAX_NAME = 200


def with_tastes(wish: Wish, tastes: Tastes, home: str) -> tuple[Wish, list[str]]:
    """The wish with its gaps filled from memory, and a phrase for each memory used. What was just said wins."""
    city = tastes.city or home
    asked = frozenset().union(*map(cuisines.names, wish.foods))
    avoid = [food for food in tastes.avoid_food if not cuisines.kinds(food) & asked]
    implied = {food: name for food in avoid if (name := cuisines.diet_name(f"no {food}"))}
    diet = list(dict.fromkeys([*(cuisines.diet_name(name) or name for name in tastes.diet), *implied.values()]))
    avoid = [food for food in avoid if food not in implied]
    budget = None if wish.budget or wish.max_price else tastes.budget
    used = {
        f"your city is {city}": city and not wish.place,
        f"your diet is {listed(diet)}": diet,
        f"you avoid {listed(avoid)}": avoid,
        f"you prefer {BUDGET_WORDS.get(budget or '')} places": budget,
    }
    filled = {
        "place": wish.place or city,
        "near": [*wish.near, city] if city else wish.near,
        "diet": list(dict.fromkeys(wish.diet + diet)),
        "avoid": list(dict.fromkeys(wish.avoid + avoid)),
        "budget": wish.budget or budget,
        "skip": wish.skip + tastes.avoid_place,
        "liked_places": tastes.like_place,
        "liked_foods": tastes.like_food,
    }
    return wish.model_copy(update=filled), [phrase for phrase, applies in used.items() if applies]


def rate_place(preferences: Preferences, name: str, liked: bool) -> None:
    """Remember the owner's verdict. It replaces an earlier one on the same place."""
    name = name[:MAX_NAME]
    rule = Rule(name="like_place" if liked else "avoid_place", value=name)
    text = f"I liked the restaurant “{name}”." if liked else f"The restaurant “{name}” is not for me."
    origin = Origin(summary=f"You marked it “{'liked' if liked else 'not for me'}”", lesson_id=new_id())
    preferences.learn(Proposal(topic="dining", text=text, rule=rule), origin)
