"""Finding the places that comments name, and whether they speak for or against them."""

import re
from collections.abc import Iterator

from agent.dining.cuisines import is_known
from agent.dining.findings import Thread
from agent.dining.guide_words import ASKING, EATING, PRICE_WORDS
from agent.dining.places import NOT_PART_OF_A_NAME, Credit, Mention, Place, name_key
from agent.dining.words import holds, simple, word_set, words
from agent.memory.words import STOP_WORDS
from agent.text import sentences

_CAPITALISED = r"(?:[ld]['’])?[A-ZÀ-ÖØ-Þ][\w'’-]{0,30}"
NAME = re.compile(
    rf"(?<![\w'’]){_CAPITALISED}(?: (?:(?:&|d[aeiou]|del|della|al|ai|la|le|of|the) ){{0,2}}{_CAPITALISED}){{0,5}}"
)
MARKUP = re.compile(r"\]\([^()\s]{0,500}\)|https?://\S+|^>.*|[*_\[\]]", re.MULTILINE)
TURN = re.compile(
    r"""; | \b(?:but|however|whereas)\b
    | (?:,|\ and|\ -)\ (?=(?:go|try|get|head|avoid|skip)\b)
    | (?:,|\ and)\ (?=(?:[A-Z][\w'’]{0,30}\ ){1,4}(?:is|was|has|does)\b)
    | (?=\b(?:instead\ of|rather\ than|better\ than)\b)""",
    re.VERBOSE,
)
AGAINST = re.compile(
    r"""\b(?:avoid|skip|overrated|overpriced|tourist\ trap|terrible|awful|worst|bad|mediocre|disappoint\w+|downhill
    |stay\ away|steer\ clear|closed\ down|instead\ of|rather\ than|better\ than|food\ poisoning
    |(?:not|t|never)\ (?:go|eat|bother|recommend|worth|good|great))\b""",
    re.VERBOSE,
)
DOUBLE_NEGATIVE = re.compile(
    r"\b(?:not|t|never) (?:\w+ ){0,2}(?:skip|avoid|bad|overrated|disappoint\w+|tourist trap)\b|\bgo wrong\b"
)
LOCATES = re.compile(r"\b(?:in|near|from|on|behind|opposite|by|around|of)(?: the)? $", re.IGNORECASE)
NAME_FOLLOWS_ON = re.compile(r" ?(?:$|[,!.:(–—-]|(?:is|was|has|does|makes|serves|for|in|on|near|and|or|hands|all)\b)")
STREETS = word_set("street st avenue ave road rd square via rue piazza boulevard station")
# These have a capital at the start of a sentence, and are no name.
OPENERS = word_set(
    """honestly seriously definitely absolutely personally seconding second seconded agreed agree edit imo imho lol op
    yeah yep nope google maps yelp tripadvisor reddit overrated overpriced terrible awful everything everyone
    service staff wow trust check head order book source enjoy worth incredible fantastic awesome perfect tip same
    true cash expect bring steer hands highly lived go get try love like ask take make avoid skip never always
    really actually maybe probably yes oh ok thanks please anything anywhere nothing another both either even however
    though although since unless instead still only most many one two well plus m s t d ll ve re amazing excellent
    delicious favourite favorite local locals tourists downtown old town city monday tuesday wednesday thursday friday
    saturday sunday stay visit come see think know prefer hate wait keep note remember right last first next near
    around every sure sorry hi hey better cheap fresh proper real tasty open close price prices menu dish dishes
    portions table people family friends today tonight weekend night morning evening ever perhaps plenty lots centre
    center area hotel airport harbour harbor beach river park market museum university church castle"""
)
COMMON = STOP_WORDS | ASKING | EATING | OPENERS


def add_mentions(places: list[Place], threads: list[Thread], where: str) -> list[Place]:
    """The places with what comments say of them, followed by those that only comments name."""
    by_key = {name_key(place.name): place for place in reversed(places)}
    spelled = {spelling: place.name for place in places for spelling in _spellings(place.name)}
    names: dict[str, str] = {}
    mentions: dict[str, dict[str, Mention]] = {}
    for thread in threads:
        for comment in thread.comments:
            for name, clause in _named(comment.text, spelled, where):
                key = name_key(name)
                names.setdefault(key, name)
                against = bool(AGAINST.search(DOUBLE_NEGATIVE.sub("", simple(clause))))
                mention = Mention(
                    url=comment.url, votes=comment.votes, against=against, text=f"{clause}. {thread.title}"
                )
                mentions.setdefault(key, {}).setdefault(comment.url, mention)

    def with_mentions(place: Place) -> Place:
        said = sorted(mentions.get(name_key(place.name), {}).values(), key=lambda mention: -mention.votes)
        credits = [*place.credits, Credit(source="Reddit", url=said[0].url)] if said else place.credits
        return place.model_copy(update={"mentions": said, "credits": credits})

    unlisted = [Place(name=name) for key, name in names.items() if key not in by_key]
    return [with_mentions(place) for place in places + unlisted] if mentions else places


def _named(text: str, listed: dict[str, str], where: str) -> Iterator[tuple[str, str]]:
    """Each name with its clause. A guide's names are found in any letter case, and others by their capitals."""
    lines = MARKUP.sub("", text).splitlines()  # unlike mail, a post is never wrapped
    for sentence in (sentence for line in lines for sentence in sentences(line)):
        for clause in filter(None, (part.strip(" -•,") for part in TURN.split(sentence))):
            plain = simple(clause)
            known = [name for spelling, name in listed.items() if holds(plain, spelling)]
            yield from ((name, clause) for name in known)
            for match in NAME.finditer(clause):
                name = _trimmed(match[0])
                opens = match.start() == 0 and name == match[0] and " " not in name
                if (
                    _is_distinctive(name)
                    and not any(holds(simple(other), simple(name)) for other in [where, *known])
                    and not any(holds(simple(name), simple(other)) for other in known)
                    and not LOCATES.search(re.sub(r"instead of $", "", clause[: match.end() - len(name)]))
                    and not set(words(name)) & STREETS
                    and (not opens or NAME_FOLLOWS_ON.match(clause, match.end()))
                ):
                    yield name, clause


def _spellings(name: str) -> list[str]:
    """The ways in which a listed name may appear in lower case.

    A single word, such as "olives", is too weak to count.
    """
    first, _, rest = simple(name).partition(" ")
    spellings = [simple(name), rest] if first in NOT_PART_OF_A_NAME else [simple(name)]
    return [spelling for spelling in spellings if " " in spelling and _is_distinctive(spelling)]


def _trimmed(name: str) -> str:
    """Remove a first word that has a capital only because it opens the sentence, such as "Try" in "Try Da Nino"."""
    first, _, rest = name.partition(" ")
    opener = first != "The" and all(word in COMMON for word in words(first))
    return _trimmed(rest) if opener and rest else name


def _is_distinctive(name: str) -> bool:
    return not is_known(name) and any(not is_known(w) and w not in COMMON and w not in PRICE_WORDS for w in words(name))
