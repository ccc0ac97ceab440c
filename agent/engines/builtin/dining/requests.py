"""What the latest message asks of the restaurant finder, and what the built-in engine does about it."""

import re
from functools import partial
from typing import TYPE_CHECKING

from agent.dining import cuisines
from agent.dining.answers import INVITATION, compose
from agent.dining.guide_words import ASKING
from agent.dining.places import Place, name_key
from agent.dining.steps import DiningRequest, FinalAnswer, Intent, Search, Situation
from agent.dining.wishes import Wish
from agent.dining.words import holds, simple, words
from agent.engines.builtin.dining import cues
from agent.engines.builtin.dining.follow_ups import follow_conversation
from agent.engines.builtin.dining.senses import Sense, sense_of
from agent.engines.builtin.dining.whereabouts import Guess, by_grammar_alone
from agent.engines.builtin.dining.wishes import is_about_dining, is_statement, read_wish
from agent.memory.rules import Tastes

if TYPE_CHECKING:
    from agent.context import Context

SMALL_TALK = {
    re.compile(r"\b(?:thanks|thank you|cheers|perfect|sounds good)\b"): "You're welcome. Enjoy your meal!",
    re.compile(r"\b(?:bye|goodbye|good night|see you)\b"): "Goodbye, and eat well!",
    re.compile(r"^(?:hi|hello|hey|good (?:morning|afternoon|evening)|how are you)\b"): f"Hello! {INVITATION}",
}
ORDINALS = ("first", "second", "third", "fourth", "fifth")


def read_request(context: "Context", said: list[str], cards: list[Place]) -> DiningRequest:
    text, card = said[-1], card_meant(said[-1], cards)
    # A restaurant's name is neither a town nor a dish, so talk about the cards is left out of the wish.
    said = [old for old in said if not card_meant(old, cards)] or [""]
    guess = partial(sense_of, embed=context.embed)
    wish = follow_conversation(said, guess)
    has_home = context.preferences.typed(Tastes).city or context.settings.city
    if not (wish.place or has_home) and (name := _could_be_the_place(said, guess)):
        guess = partial(_taking_as_a_place, name, guess)
        wish = follow_conversation(said, guess)
    latest, plain = read_wish(text, guess), simple(text)
    is_new = bool(latest.foods or latest.place) and not card
    intent: Intent = "search" if is_new else "refine"
    if cards and not is_new and cues.CHEAPER.search(plain):
        intent = "cheaper"
    elif cards and cues.SOMETHING_ELSE.search(plain):
        intent = "another"
    elif card:
        intent = "about_card"
    elif not (is_about_dining(text, said[:-1], guess) or _is_loose_request(text, latest)):
        intent = "talk"
    return DiningRequest(intent=intent, wish=wish, card=card or 1)


def follows_up(text: str, cards: list[Place]) -> bool:
    """Whether a message that comes straight after a recommendation is about it."""
    if not cards or is_statement(text):
        return False
    changes = cues.CHEAPER.search(simple(text)) or cues.SOMETHING_ELSE.search(simple(text))
    is_short = len(text.split()) <= 6
    return bool(card_meant(text, cards) or (is_short and (changes or read_wish(text, by_grammar_alone).max_price)))


def card_meant(text: str, cards: list[Place]) -> int:
    """The number of the card that a message names, counts or points at, or 0."""
    if not cards:
        return 0
    plain = simple(text)
    said = words(plain)
    phrases = {name_key(" ".join(said[start : start + size])) for start in range(len(said)) for size in (1, 2, 3)}
    for number, place in enumerate(cards, 1):
        is_named = holds(plain, simple(place.name)) or name_key(place.name) in phrases
        if (
            is_named
            and not cuisines.is_known(name_key(place.name))
            and not holds(simple(place.area), name_key(place.name))
        ):
            return number
    if counted := cues.COUNTED.search(plain):
        which = counted[1] or counted[2]
        number = len(cards) if which == "last" else int(which[0]) if which[0].isdigit() else ORDINALS.index(which) + 1
        return number if number <= len(cards) else 0
    return int(bool(cues.ABOUT_THE_PICK.search(plain)) and not read_wish(text, by_grammar_alone).foods)


def next_step(situation: Situation) -> Search | FinalAnswer:
    wish, results, text = situation.wish, situation.results, situation.said[-1]
    wider = wish.place.partition(",")[2].strip()
    if wider and len(results) == 1 and results[0].considered and not results[0].places:
        return Search(foods=wish.foods, place=wider)  # nothing fits in the district, so try its city
    if situation.intent == "talk":
        if reply := next((reply for cue, reply in SMALL_TALK.items() if cue.search(simple(text))), ""):
            return FinalAnswer(answer=reply)
        if is_statement(text) and (wish.place or wish.diet or wish.avoid or wish.foods):
            return FinalAnswer(answer="Noted. What do you feel like eating?")
    return compose(situation)


def _could_be_the_place(said: list[str], guess: Guess) -> str:
    """An unknown word that may be the place, as in "tapas lavapies".

    If no other place is known, the guide is asked about it.
    """
    for *before, last in filter(None, map(words, reversed(said))):
        is_strange = not cuisines.is_known(last) and last in read_wish(last, guess).extras and not last.endswith("ly")
        if is_strange and len(before) <= 4 and any(map(cuisines.is_known, before)):
            return last
    return ""


def _taking_as_a_place(name: str, guess: Guess, phrase: str) -> Sense:
    return "place" if simple(phrase) == name else guess(phrase)


def _is_loose_request(text: str, wish: Wish) -> bool:
    """Whether a message asks for a place without naming any food, as "somewhere romantic in Ghent" does."""
    plain = simple(text)
    if (
        is_statement(text)
        or cues.NOT_A_REQUEST.search(plain)
        or any(cue.search(plain) for cue in SMALL_TALK if not wish.place)
    ):
        return False
    if wish.foods or wish.budget or wish.diet or any(map(cuisines.is_known, wish.extras)):
        return True
    asks = not ASKING.isdisjoint(words(text))
    return asks if not wish.place else asks or not wish.extras or not cues.QUESTION.search(plain)
