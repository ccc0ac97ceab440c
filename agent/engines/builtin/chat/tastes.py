"""The few plain sentences that set a dining rule, such as "I'm vegetarian". Any other wording is kept only as text."""

import re

from agent.dining.vectors import Embed
from agent.engines.builtin.chat.likeness import most_like
from agent.engines.builtin.english import verbose
from agent.memory.preferences import MAX_TEXT, Proposal
from agent.memory.rules import Rule

EXCLUSIVE_DIETS = ("vegetarian", "vegan", "pescatarian")
DIET_WITHOUT = {"meat": "vegetarian", "animal products": "vegan", "gluten": "gluten-free", "dairy": "dairy-free"}
DIET = r"(?:vegetarian|vegan|pescatarian|gluten.free|dairy.free|halal|kosher)"
I_AM = r"(?:I['’]?m|I\sam)"
ON_A_DIET = verbose(rf"(?:{I_AM}|I\s(?:only\s)?(?:eat|keep))\s(?:a\s)?{DIET}(?:(?:,|\sand)\s{DIET})*(?:\sfood)?")
HOME = verbose(rf"(?:I\slive\sin|{I_AM}\sbased\sin|I(?:['’]ve|\shave)?\s(?P<moved>moved)\sto)\s(?P<town>[\w.' -]+)")
BUDGET = verbose(r"I\s(?:like|prefer)\s(?:(?P<cheap>cheap)|(?P<splurge>fancy|expensive))\s(?:places|restaurants|food)")
TASTE = verbose(rf"""
    (?: I\s(?: (?P<likes>like|love) | hate|dislike|avoid | (?:do\snot|don['’]?t|can['’]?t|cannot|never)\s(?:like|eat) )
      | {I_AM}\sallergic\sto )\s(?P<what>.+) | I\shave\san?\s(?P<allergy>\w+)\sallergy
""")
THINGS = {
    "food": """food | Italian food | sushi | noodles | pizza | seafood | fish | steak | pork | curry | spicy dishes
        | vegetables | mushrooms | olives | herbs | onions | fruit | nuts | cheese | eggs | desserts | coffee""",
    "other": """hiking | sports | music | jazz | films | books | cats | meetings | email | Mondays | travelling | it
        | you | that | programming | my job | people | winter | short answers | cooking | pollen | penicillin""",
}
WHERE = {
    "town": "Paris | Berlin | Boston | Tokyo | Lisbon | Leeds | Lagos | Mumbai | Sydney | Oslo | Lima | Kraków",
    "other": "fear | hope | town | marketing | sales | Gmail | Python | Linux | Slack | a flat | the country",
}


def read_tastes(clause: str, embed: Embed) -> list[Proposal]:
    """The rules that a clause sets, if the whole of it has one of the wordings above."""
    if len(clause) >= MAX_TEXT:
        return []
    if ON_A_DIET.fullmatch(clause):
        return [_diet(name.replace(" ", "-")) for name in re.findall(DIET, clause.lower())]
    if found := BUDGET.fullmatch(clause):
        return [_rule(f"I{clause[1:]}.", "budget", str(found.lastgroup))]
    if (found := HOME.fullmatch(clause)) and len((town := found["town"]).split()) <= 3:
        is_named = town.istitle() and not found["moved"]
        is_town = is_named or ((town.istitle() or town.islower()) and most_like(town, WHERE, embed)[0] == "town")
        return [_rule(f"I live in {town.title()}.", "city", town.title())] if is_town else []
    if found := TASTE.fullmatch(clause):
        foods = re.split(r",? (?:and|or) |, ", (found["what"] or found["allergy"]).lower())
        if all(food in DIET_WITHOUT for food in foods) and " eat " in clause:
            return [_diet(DIET_WITHOUT[food]) for food in foods]
        if all(len(food.split()) <= 2 and most_like(food, THINGS, embed)[0] == "food" for food in foods):
            name = "like_food" if found["likes"] else "avoid_food"
            start = f"I{clause[1 : found.start('what')]}" if "allerg" not in clause.lower() else "I am allergic to "
            return [_rule(f"{start}{food}.", name, food.removesuffix(" food")) for food in foods]
    return []


def _diet(diet: str) -> Proposal:
    return _rule(f"I am {diet}." if diet in EXCLUSIVE_DIETS else f"I eat {diet}.", "diet", diet)


def _rule(text: str, name: str, value: str) -> Proposal:
    return Proposal(topic="dining", text=text, rule=Rule(name=name, value=value))
