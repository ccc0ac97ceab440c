"""Finding the town in a message. A name counts only where the owner gives it as a place, as in "in Ghent"."""

import re
from itertools import takewhile

from agent.dining.cuisines import is_known
from agent.dining.guide_words import PRICE_WORDS
from agent.dining.vectors import Embed
from agent.dining.words import simple, word_set, words
from agent.engines.builtin.dining.senses import sense_of
from agent.engines.builtin.dining.vocabulary import ANYWHERE, GRAMMAR, ORDINARY, REFUSALS

TOKEN = re.compile(r"\b(?:st|ste|mt|ft)\.|[^\W_]+(?:['’/-][^\W_]+)*|[,;:.!?()]", re.IGNORECASE)
CENTRE = re.compile(r"(?: city| town)? (?:centre|center|area)\b")
LEADS = word_set("in near around visiting")
NOT_TOWNS = word_set("hotel hostel motel inn airbnb sauce butter oil batter gravy")
MAX_WORDS = 5


def find_place(text: str, embed: Embed) -> tuple[str, str]:
    """The place, narrowest part first as in "Old Town, Tallinn", and the text without it."""
    tokens, parts, rest = TOKEN.findall(CENTRE.sub("", text)), [], []
    while tokens and len(parts) < 3:
        lead = tokens.pop(0)
        is_wider = lead == "," and parts and not rest[-1]  # "Texas" in "in Paris, Texas"
        is_led = lead.lower() in LEADS and REFUSALS.isdisjoint(words(" ".join(rest[-1:])))
        start = int(tokens[:1] == ["the"])
        name = _name(tokens[start:]) if is_led or is_wider else []
        if name and _is_place(name, embed, bool(is_wider)):
            parts.append(" ".join(name))
            tokens, lead = tokens[start + len(name) :], ""
        rest.append(lead)
    return ", ".join(dict.fromkeys(parts)), " ".join(rest + tokens)


def is_unknown(token: str) -> bool:
    is_ordinary = all(part in ORDINARY or part in PRICE_WORDS or part.isdigit() for part in words(token))
    return not is_ordinary and not is_known(token)


def _name(tokens: list[str]) -> list[str]:
    """The opening words that could be a name. With capitals, "Nice" and "Little India" count too."""

    def belongs(token: str) -> bool:
        if tokens[0].istitle():
            is_joint = token in ("de", "del", "di", "da", "la", "le", "sur", "am", "upon")
            return is_joint or token == "The" or (token[0].isupper() and simple(token) not in GRAMMAR)
        return is_unknown(token)

    return list(takewhile(belongs, tokens[:MAX_WORDS]))


def _is_place(name: list[str], embed: Embed, is_wider: bool) -> bool:
    said, phrase = set(words(" ".join(name))), " ".join(name)
    if said <= ANYWHERE or said & NOT_TOWNS or (is_wider and not is_unknown(phrase)):
        return False
    # A foreign town often sounds like a dish, but "in private" sounds like neither.
    return name[0].istitle() or sense_of(phrase, embed) in (("place",) if is_wider else ("place", "food"))
