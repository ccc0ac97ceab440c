"""What the latest message does: it changes the search controls, or it stands for one of a card's buttons."""

import re

from agent.dining import cuisines
from agent.dining.answers import compose
from agent.dining.guide_words import EATING
from agent.dining.places import Place, name_key
from agent.dining.steps import DiningRequest, Earlier, Fact, FinalAnswer, Search, Situation
from agent.dining.vectors import Embed
from agent.dining.wishes import Wish
from agent.dining.words import holds, simple, words
from agent.engines.builtin.dining.senses import sense_of
from agent.engines.builtin.dining.vocabulary import ANOTHER, FACTS, ORDINALS
from agent.engines.builtin.dining.whereabouts import find_place, is_unknown
from agent.engines.builtin.dining.wishes import read_wish

IS_THERE = re.compile(r"\b(?:i ?m|i am|we re|we are|ll be|staying|arrived|landed)(?: \w+)? (?:in|near|visiting)\b")
CARD_NUMBER = re.compile(
    r"(?:^|\b(?:number|option|card|is|of|for|about|than) )(\d\d?)(?: open| s |$)|\bthe (\d)(?:st|nd|rd|th)\b(?= one|$)"
)


def read_request(
    said: list[str], cards: list[Place], earlier: Earlier | None, weekday: int, embed: Embed
) -> DiningRequest:
    earlier = earlier or Earlier()
    wish, text, plain, spoken = earlier.wish, said[-1], simple(said[-1]), set(words(said[-1]))
    for remark in said[earlier.messages : -1]:  # of other talk, only "I'm in Rome" bears on a search
        if IS_THERE.search(simple(remark)):
            wish = wish.changed_by(Wish(place=find_place(remark, embed)[0]))
    if earlier.asked_for_town and (town := _town_given(text, wish)):
        return DiningRequest(intent="search", wish=wish.changed_by(Wish(place=town)))
    card, rest = _card_meant(text, cards)
    new = read_wish(rest, weekday, embed)
    if card and card not in [place.number for place in cards]:
        return DiningRequest(intent="talk", wish=wish)
    if cards and (card or not (new.foods or new.place)):
        if new.budget == "cheap" or any(holds(plain, phrase) for phrase in ANOTHER):
            wish = wish.changed_by(new.model_copy(update={"budget": None, "foods": []}))
            return DiningRequest(intent="cheaper" if new.budget == "cheap" else "another", wish=wish, card=card)
        facts: list[Fact] = [name for name, known in FACTS.items() if spoken & known]
        if card or (facts and not (new.max_price or new.budget or spoken & {"somewhere", "something", "anything"})):
            return DiningRequest(intent="about_card", wish=wish, card=card, fact=facts[0] if len(facts) == 1 else None)
    asks = new.foods or spoken & EATING or (new.place and not (new.extras and sense_of(new.place, embed) == "other"))
    limits = new.diet or new.avoid or new.budget or new.max_price or new.day or new.maybe_place
    if not (asks or limits or any(map(cuisines.is_known, new.extras))):
        return DiningRequest(intent="talk", wish=wish)
    return DiningRequest(intent="search" if asks else "refine", wish=wish.changed_by(new, bool(spoken & EATING)))


def next_step(situation: Situation) -> Search | FinalAnswer:
    wish, results = situation.wish, situation.results
    wider = wish.place.partition(",")[2].strip()
    if wider and len(results) == 1 and results[0].considered and not results[0].places:
        return Search(foods=wish.foods, place=wider)  # nothing fits in the district, so try its city
    return compose(situation)


def _town_given(text: str, wish: Wish) -> str:
    """The answer to "Which town?", if the message is a bare name or a yes to the name that was offered."""
    if simple(text) in ("yes", "yes please"):
        return wish.maybe_place
    return text.strip(" .!?") if 0 < len(words(text)) <= 4 and all(map(is_unknown, words(text))) else ""


def _card_meant(text: str, cards: list[Place]) -> tuple[int, str]:
    """The number of the card that a message names or counts, or 0, and the message without that name."""
    plain = simple(text)
    for place in cards:
        name = next((name for name in (simple(place.name), name_key(place.name)) if holds(plain, name)), "")
        if name and not cuisines.is_known(name) and not holds(simple(place.area), name):
            return place.number, plain.replace(name, "")
    counted = [number for number, word in enumerate(ORDINALS, 1) if holds(plain, f"the {word}")]
    counted += [int(number or ordinal) for number, ordinal in CARD_NUMBER.findall(plain)]
    return counted[0] if cards and counted else 0, text
