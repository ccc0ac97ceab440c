"""What memory adds to a wish, and what "liked" and "not for me" add to memory."""

from agent.dining import cuisines
from agent.dining.wishes import BUDGET_WORDS, Wish
from agent.dining.words import listed
from agent.errors import InputError
from agent.memory.preferences import Origin, Preferences, Proposal
from agent.memory.rules import Rule, Tastes
from agent.storage.records import new_id

MAX_NAME = 200
SENTENCES = {
    "city": "I live in {}.",
    "budget": "I prefer {} places.",
    "diet": "My diet is {}.",
    "like_food": "I like {}.",
    "avoid_food": "I avoid {}.",
}


def with_tastes(wish: Wish, tastes: Tastes, home: str) -> tuple[Wish, list[str]]:
    """The wish with its gaps filled from memory, and a phrase for each memory used. What was just said wins."""
    city = tastes.city or home
    if wish.ignores_tastes:
        tastes = tastes.model_copy(update={"diet": [], "avoid_food": [], "budget": None})
    asked = frozenset().union(*map(cuisines.names, wish.foods))
    avoid = [food for food in tastes.avoid_food if not cuisines.kinds(food) & asked]
    implied = {food: name for food in avoid if (name := cuisines.diet_name(f"no {food}"))}
    diet = list(dict.fromkeys([*(cuisines.diet_name(name) or name for name in tastes.diet), *implied.values()]))
    avoid = [food for food in avoid if food not in implied]
    budget = None if wish.budget or wish.max_price or wish.cheaper_than else tastes.budget
    used = {
        f"your city is {city}": city and not wish.place,
        f"your diet is {listed(diet)}": diet,
        f"you avoid {listed(avoid)}": avoid,
        f"you prefer {budget and BUDGET_WORDS[budget]} places": budget,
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


def without_tastes(shown: Wish, tastes: Tastes, home: str) -> Wish:
    """The owner's own part of what the controls show, so that a taste that is forgotten later stops applying."""
    kept, _ = with_tastes(Wish(foods=shown.foods, max_price=shown.max_price), tastes, home)
    own: dict[str, object] = {"place": "" if shown.place == kept.place else shown.place}
    if {*kept.diet, *kept.avoid} - {*shown.diet, *shown.avoid} or (kept.budget and not shown.budget):
        return shown.model_copy(update=own | {"ignores_tastes": True})
    own["diet"] = [diet for diet in shown.diet if diet not in kept.diet]
    own["avoid"] = [food for food in shown.avoid if food not in kept.avoid]
    own["budget"] = None if shown.budget == kept.budget else shown.budget
    return shown.model_copy(update=own)


def save_tastes(preferences: Preferences, tastes: Tastes) -> bool:
    """Make the dining preferences say what the form says, and return whether anything changed.

    Verdicts on single places are not in the form, and stay as they are.
    """
    rules = [
        Rule(name=name, value=item[:MAX_NAME])
        for name, value in tastes
        for item in (value if isinstance(value, list) else [value])
        if item and name in SENTENCES
    ]
    if both := {food.casefold() for food in tastes.like_food} & {food.casefold() for food in tastes.avoid_food}:
        raise InputError(f"“{min(both)}” is both liked and avoided. Take it out of one box.")
    origin, before = Origin(summary="You set it in the dining form", lesson_id=new_id()), preferences.table.revision
    held = {it.id: it.rule for it in preferences.current("dining") if it.rule and it.rule.name in SENTENCES}
    for id, rule in held.items():
        if rule.subject not in {new.subject for new in rules}:
            preferences.retire(id, origin)
    for rule in rules:
        if rule not in held.values():
            value = BUDGET_WORDS[tastes.budget] if rule.name == "budget" and tastes.budget else rule.value
            preferences.learn(Proposal(topic="dining", text=SENTENCES[rule.name].format(value), rule=rule), origin)
    return preferences.table.revision != before


def rate_place(preferences: Preferences, name: str, liked: bool) -> None:
    """Remember the owner's verdict. It replaces an earlier one on the same place."""
    name = name[:MAX_NAME]
    rule = Rule(name="like_place" if liked else "avoid_place", value=name)
    text = f"I liked the restaurant “{name}”." if liked else f"The restaurant “{name}” is not for me."
    origin = Origin(summary=f"You marked it “{'liked' if liked else 'not for me'}”", lesson_id=new_id())
    preferences.learn(Proposal(topic="dining", text=text, rule=rule), origin)
