"""What a clause says about the owner: a table of sentence shapes, each with the reader of its kind of fact."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent.dining.vectors import Embed
from agent.engines.builtin.chat.clauses import Clause
from agent.engines.builtin.chat.likeness import most_like
from agent.engines.builtin.english import verbose
from agent.memory.rules import Rule, Topic

DIETS = {
    "vegetarian": r"vegetarian|veggie",
    "vegan": r"vegan|plant.based",
    "pescatarian": r"pesc[ae]tarian",
    "gluten-free": r"gluten.(?:free|intolerant)|co?eliac(?:\sdisease)?",
    "dairy-free": r"(?:dairy|lactose).(?:free|intolerant)",
    "halal": r"halal",
    "kosher": r"kosher",
}
EXCLUSIVE_DIETS = ("vegetarian", "vegan", "pescatarian")
DIET_WITHOUT = {"meat": "vegetarian", "animal products": "vegan", "gluten": "gluten-free", "dairy": "dairy-free"}
THINGS = {
    "food": """food | Italian food | Thai cuisine | sushi | noodles | pizza | seafood | fish | steak | pork | curry
        | spicy dishes | vegetables | mushrooms | olives | herbs | onions | fruit | nuts | cheese | eggs | desserts
        | coffee | tacos | dumplings | barbecue | burgers | soup | tapas | falafel""",
    "other": """hiking | sports | football | music | jazz | films | books | cats | dogs | meetings | email | Mondays
        | mornings | travelling | flying | programming | Python | my job | my family | people | winter | the sea | art
        | short answers | cooking | games | pollen | dust | penicillin | bees | cars | colours | gardening | Paris""",
}
WHO = {
    "name": "Dana | John | Maria | Priya | Ken | Ahmed | Chen | Olga | Sam | Lee | Tom Baker | Dr Patel | Sofia",
    "state": """sick | away | late | busy | great | annoying | angry | happy | tired | vegan | on holiday | here
        | Italian | German | American | Irish | Indian | leaving | wrong | out | a doctor | pregnant | new""",
}
WHERE = {
    "town": "Paris | Berlin | Boston | Tokyo | Lisbon | Leeds | Lagos | Mumbai | Sydney | Oslo | Lima | Kraków",
    "other": "fear | hope | town | marketing | sales | Gmail | Python | Linux | Slack | meetings | management",
}

DIET = "|".join(DIETS.values())
DIET_LIST = rf"(?P<what>(?:an?\s)?(?:strict\s)?(?:{DIET})(?:(?:,|,?\sand)\s(?:{DIET}))*)(?:\sdiet|\sfood)?"
ROLE = r"manager|boss|assistant|wife|husband|partner|doctor|dentist|landlord|accountant|lawyer|mentor|team\slead|pa"
PEOPLE = verbose(rf"(?:{ROLE}|mother|mum|mom|father|dad|sister|brother|son|daughter|friend|colleague|dog|cat)$")
ONE_OF = verbose(rf"(?:{ROLE})$")
ATTRIBUTE = verbose(r"""
    ^favou?rite\s | \b(?:name|birthday|anniversary|address|number|title|role|job|team|employer|company|pronouns
    |hometown|time\s?zone|size)$
""")
EMPHASIS = verbose(r"""
    (?:(?<=\bI\s)|(?<=\bwe\s))(?:(?:really|absolutely|just|also|still|now|actually|usually|generally|currently|recently)\s)+
    | (?<=\sam\s|ave\s|not\s)(?:(?:really|also|still|now|actually|just|recently|very|severely|strictly)\s)+
    | (?<=^my\s)(?:new|current)\s
    | ,?\s(?:now|any\s?more|these\sdays|too|as\swell|at\sall|a\slot|very\smuch|by\sthe\sway|btw|though|actually)$
""")
FOR_NOW = verbose(r"\b(?:today|tonight|tomorrow|this\s(?:week|weekend|month|evening|time)|for\snow|until|sometimes)\b")
NOT_A_THING = verbose(r"(?:it|that|this|these|those|them|you|your|him|her|what|how|when|the|a|an|to|one|something)\b")
AFTER_TOWN = verbose(r",|\s(?:with|and|but|since|for|in|near|last|this|because|an?|\d+|two|three|recently)\b")
LIST_JOINT = verbose(r",?\s(?:and|or|nor)\s|,\s")
PLACE_OR_TIME = verbose(r"(?P<where>(?:in|under|behind|inside|at|on)\s(?:the|my|a|our)\b)|(?P<when>.*(?:\d|day\b))")


@dataclass(frozen=True)
class Fact:
    text: str
    topic: Topic = "background"
    rule: Rule | None = None
    subject: str = ""  # two facts on one subject cannot both hold
    denied: bool = False  # the owner says that it no longer holds


def read_facts(clause: Clause, embed: Embed) -> list[Fact]:
    if not clause.stated:
        return []
    text = EMPHASIS.sub("", clause.text)
    if not FOR_NOW.search(text):
        for shape, read in SHAPES:
            if (match := shape.fullmatch(text)) and (facts := read(match, embed)):
                return facts
    if not clause.to_remember or len(clause.text.split()) < 2:
        return []
    thing, _, value = text.partition(" is ")
    kind = PLACE_OR_TIME.match(value)
    return [Fact(_sentence(clause.text), subject=f"{kind.lastgroup}: {thing.lower()}" if kind else "")]


def _diet(match: re.Match[str], _: Embed) -> list[Fact]:
    named = [diet for diet, words in DIETS.items() if re.search(words, match["what"], re.IGNORECASE)]
    return [_diet_fact(diet, _denies(match)) for diet in named]


def _diet_fact(diet: str, denied: bool = False) -> Fact:
    text, subject = (f"I am {diet}.", "diet") if diet in EXCLUSIVE_DIETS else (f"I eat {diet}.", "")
    return Fact(text, "dining", Rule(name="diet", value=diet), subject, denied)


def _eats(match: re.Match[str], _: Embed) -> list[Fact]:
    """Eating something again ends the diets and dislikes that ruled it out."""
    foods = _things(match["what"])
    diets = [*(EXCLUSIVE_DIETS if "meat" in foods else ()), *(DIET_WITHOUT[f] for f in foods if f in DIET_WITHOUT)]
    dislikes = [Fact(f"I avoid {food}.", "dining", Rule(name="avoid_food", value=food), denied=True) for food in foods]
    return [*(_diet_fact(diet, denied=True) for diet in diets), *dislikes]


def _taste(match: re.Match[str], embed: Embed) -> list[Fact]:
    verb, facts = match["verb"].lower(), []
    name = "like_food" if verb in ("like", "love", "enjoy", "adore", "prefer") else "avoid_food"
    for thing in _things(match["what"]):
        food = re.sub(r"(?i)^eating | (?:food|cuisine|restaurants|places)$", "", thing).lower()
        if food in DIET_WITHOUT and verb.endswith(("eat", "allergic to")):
            facts.append(_diet_fact(DIET_WITHOUT[food]))
        elif verb.endswith("eat") or food != thing.lower() or most_like(thing, THINGS, embed)[0] == "food":
            facts.append(Fact(f"I {verb} {thing}.", "dining", Rule(name=name, value=food)))
        else:
            facts.append(Fact(f"I {verb} {thing}.", subject=f"liking: {thing.lower()}"))
    return facts


def _allergy(match: re.Match[str], embed: Embed) -> list[Fact]:
    facts = read_facts(Clause(f"I am allergic to {match['what'] or match['to']}"), embed)
    return [replace(facts[0], text=_sentence(match[0]))] if len(facts) == 1 else facts


def _favourite_food(match: re.Match[str], _: Embed) -> list[Fact]:
    foods = _things(match["what"])
    return [Fact(f"I love {food}.", "dining", Rule(name="like_food", value=food.lower())) for food in foods]


def _budget(match: re.Match[str], _: Embed) -> list[Fact]:
    return [Fact(_sentence(match[0]), "dining", Rule(name="budget", value=str(match.lastgroup)))]


def _home(match: re.Match[str], embed: Embed) -> list[Fact]:
    town = AFTER_TOWN.split(match["what"])[0]
    if len(town.split()) > 4 or re.match(r"(?:an?|the|my|our)\s", town):
        return []
    if not (town[:1].isupper() and " moved " not in match[0]) and most_like(town, WHERE, embed)[0] != "town":
        return []
    town = town.title() if town.islower() else town
    return [Fact(f"I live in {town}.", "dining", Rule(name="city", value=town), denied=_denies(match))]


def _mine(match: re.Match[str], embed: Embed) -> list[Fact]:
    thing, value = match["thing"], match["what"]
    subject = thing.lower().replace("boss", "manager").replace("favorite", "favourite")
    if not ATTRIBUTE.search(thing):
        if not PEOPLE.search(thing) or NOT_A_THING.match(value):
            return []
        if " called " not in match[0] and " named " not in match[0] and not _is_name(value, embed):
            return []
        value, subject = value.title() if value.islower() else value, subject if ONE_OF.search(thing) else ""
    return [Fact(f"My {thing} is {value}.", subject=subject, denied=_denies(match))]


def _name(match: re.Match[str], _: Embed) -> list[Fact]:
    return [Fact(f"My name is {match['what']}.", subject="name")]


def _is_name(value: str, embed: Embed) -> bool:
    """Whether a value is a name.

    A capital letter marks one, unless the word is plainly a description, such as "Swedish".
    """
    kind, likeness = most_like(value, WHO, embed)
    return len(value.split()) <= 3 and (kind == "name" or (value[0].isupper() and likeness < 0.6))


def _as_said(subject: str = "") -> Callable[[re.Match[str], Embed], list[Fact]]:
    return lambda match, _: [Fact(_sentence(match[0]), subject=subject)]


def _employer(match: re.Match[str], _: Embed) -> list[Fact]:
    return [Fact(f"I work at {match['what']}.", subject="employer", denied=_denies(match))]


def _things(text: str) -> list[str]:
    things = LIST_JOINT.split(re.split(r"(?i),? (?:but|because|over|except|so|since) ", text)[0])
    return [thing for thing in things if 0 < len(thing.split()) <= 3 and not NOT_A_THING.match(thing)]


def _denies(match: re.Match[str]) -> bool:
    return bool(match.groupdict().get("no"))


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


NO = r"(?P<no>(?:do\s)?not\s|no\slonger\s)?"
SINCE = r"(?:,?\s(?:for|since|in|from|looking|visiting|living|not|but)\s.*)?"
SHAPES: list[tuple[re.Pattern[str], Callable[[re.Match[str], Embed], list[Fact]]]] = [
    (verbose(rf"(?:I\sam|I\shave\s(?:been|gone|become)|I\s(?:went|became|turned))\s{NO}{DIET_LIST}{SINCE}"), _diet),
    (verbose(rf"I\s{NO}(?:only\s)?(?:eat|keep|follow|have|am\son)\s(?:only\s)?{DIET_LIST}(?:\sonly)?"), _diet),
    (verbose(rf"I\s(?:have\s)?(?P<no>stopped|quit|gave\sup)\sbeing\s{DIET_LIST}"), _diet),
    (verbose(rf"(?:as|being)\s{DIET_LIST}"), _diet),
    (verbose(r"I\s(?:eat|can\seat|am\s(?:not|no\slonger)\sallergic\sto)\s(?P<what>.+?)(?:\sagain)?"), _eats),
    (
        verbose(r"""I\s(?: (?:like|prefer|only\swant)\s
            (?: (?P<cheap>cheap|inexpensive|budget) | (?P<mid>mid.range) | (?P<splurge>fancy|upscale|expensive|fine) )
            \s(?:places|restaurants|food|eats|dining) )"""),
        _budget,
    ),
    (verbose(r"I\sam\s(?:always\s)?on\sa\s(?P<cheap>(?:tight\s|student\s)?budget)"), _budget),
    (
        verbose(r"""I\s(?P<verb> like|love|enjoy|adore|prefer|hate|dislike|avoid|cannot\sstand|do\snot\s(?:like|enjoy)
            | (?:do\snot|cannot|never|no\slonger)\seat | no\slonger\slike | am\sallergic\sto | am\snot\sa\sfan\sof
            )\s(?P<what>.+)"""),
        _taste,
    ),
    (
        verbose(
            r"I\shave\s(?:got\s)?(?:an?\s)?(?:(?:severe|serious|mild|bad)\s)?(?!no\s)(?:allerg\w+\sto\s(?P<to>.+)|(?P<what>.+)\sallerg(?:y|ies))"
        ),
        _allergy,
    ),
    (verbose(r"my\sfavou?rite\s(?:food|cuisine|dish)\sis\s(?P<what>.+)"), _favourite_food),
    (verbose(rf"(?:I|we)\s(?:am\s)?{NO}(?:live|living|based)\sin\s(?P<what>.+)"), _home),
    (verbose(r"(?:I|we)\s(?:have\s)?(?:moved|relocated)\s(?:from\s\S+\s|back\s)?to\s(?P<what>.+)"), _home),
    (verbose(r"my\s(?:home|home\scity|city)\sis\s(?:in\s)?(?P<what>.+)"), _home),
    (
        verbose(
            rf"(?:my|our)\s(?P<thing>\S+(?:\s\S+){{0,2}}?)\s(?:is|are)\s{NO}(?:now\s|called\s|named\s)?(?P<what>.+)"
        ),
        _mine,
    ),
    (verbose(rf"(?P<what>\S+(?:\s\S+)?)\sis\s{NO}(?:now\s)?my\s(?:new\s)?(?P<thing>{ROLE})"), _mine),
    (verbose(rf"I\s{NO}work\s(?:at|for)\s(?P<what>(?-i:[A-Z]).*)"), _employer),
    (verbose(r"I\swork\sas\s.+"), _as_said("job")),
    (verbose(r"(?:you\scan\s)?call\sme\s(?P<what>(?-i:[A-Z][a-z]+))"), _name),
    (verbose(r"I\sam\s\d+\syears\sold"), _as_said("age")),
    (verbose(r"I\s(?:am|come)\sfrom\s.+"), _as_said("origin")),
    (verbose(r"I\shave\s\w+\s(?:kids?|child|children)\b.*"), _as_said("children")),
    (verbose(r"I\shave\s\w+\s(?:sons?|daughters?|dogs?|cats?|sisters?|brothers?)\b.*"), _as_said()),
    (verbose(r"I\s(?:speak\s(?-i:[A-Z])|was\sborn\s|work\s(?:remotely|from\shome|part.time)).*"), _as_said()),
]
