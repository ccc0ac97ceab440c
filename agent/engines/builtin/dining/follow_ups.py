"""Carrying a wish through a conversation: "I'm in Rome", "a pizzeria near me", "and sushi?"."""

from agent.dining import cuisines
from agent.dining.guide_words import EATING
from agent.dining.wishes import MAX_REQUEST, Wish
from agent.dining.words import simple
from agent.engines.builtin.dining import cues
from agent.engines.builtin.dining.whereabouts import Guess, by_grammar_alone, find_place, is_bare_name
from agent.engines.builtin.dining.wishes import is_about_dining, read_terms, read_wish


def follow_conversation(said: list[str], guess: Guess) -> Wish:
    """The wish after the user's last message, with what still holds of the earlier ones."""
    wish, awaits_place, own_diet = Wish(), False, []
    for number, text in enumerate(text[:MAX_REQUEST] for text in said):
        is_request = is_about_dining(text, said[:number], guess)
        new = read_wish(text, guess) if is_request or number == len(said) - 1 else _told(text, guess)
        if awaits_place and is_request and is_bare_name(text):
            new = Wish(place=text.strip(" .!?"))
        if cues.ABOUT_ONESELF.search(simple(text)):
            own_diet += new.diet
        if new.place and wish.place and not cues.FOLLOW_UP.search(simple(text)):
            # "Vegan brunch in Oslo" was one request, while "I'm vegan" goes on being true.
            wish.diet = [diet for diet in wish.diet if diet in own_diet]
        wish = _continued(wish, new, text)
        awaits_place = is_request and not wish.place
    return wish


def _told(text: str, guess: Guess) -> Wish:
    """What to keep from a message that is not a request: where its writer is, and what they do not eat."""
    plain = simple(text)
    place = find_place(text, guess, sure=True)[0]
    probably_there = place and cues.PRESENT_FIRST_PERSON.search(plain) and guess(place) == "place"
    place = place if cues.ON_THE_MOVE.search(plain) or probably_there else ""
    if "?" in text or not cues.ABOUT_ONESELF.search(plain):
        return Wish(place=place)
    wish = read_wish(text, by_grammar_alone)
    return Wish(place=place, diet=wish.diet, avoid=[term for term in wish.avoid if cuisines.is_known(term)])


def _continued(old: Wish, new: Wish, text: str) -> Wish:
    """Combine the old wish with the new one.

    The place, the diet and the exclusions always carry over, but the food and the budget do so only in a follow-up.
    """
    plain = simple(text)
    follows = bool(cues.FOLLOW_UP.search(plain)) or not (new.foods or set(plain.split()) & EATING)
    given_up = {cuisines.diet_name(term) for term, negated in read_terms(text) if negated}
    wanted = {name for food in new.foods for name in cuisines.names(food)}
    refused = {name for food in new.avoid for name in cuisines.kinds(food)}
    kept: dict[str, object] = {
        "place": new.place or old.place,
        "near": [old.place, *old.near][:3] if new.place and old.place else old.near,
        "diet": [diet for diet in dict.fromkeys(old.diet + new.diet) if diet not in given_up],
        "avoid": list(dict.fromkeys([food for food in old.avoid if not cuisines.kinds(food) & wanted] + new.avoid)),
    }
    if follows:
        kept["foods"] = new.foods or [food for food in old.foods if not cuisines.names(food) & refused]
        kept["extras"] = new.extras or ([] if new.foods else old.extras)
        kept |= {name: getattr(new, name) or getattr(old, name) for name in ("budget", "max_price", "currency")}
    return new.model_copy(update=kept)
