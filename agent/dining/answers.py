"""Answers put together from the sources' own facts."""

import re

from agent.dining.checks import LINK, check_answer, named_places
from agent.dining.places import Place, Recommendation
from agent.dining.prices import price_text
from agent.dining.sample_guide import TOWN
from agent.dining.search import Result
from agent.dining.steps import Fact, FinalAnswer, Situation
from agent.dining.wishes import Wish
from agent.dining.words import listed
from agent.text import sentences

MAX_QUOTE = 240
LABELLED = re.compile(r"\w+: ")  # "Metro: Red line." says nothing of the food


def compose(situation: Situation) -> FinalAnswer:
    """Build an answer from the listings alone, without asking an engine."""
    if not situation.places:
        return FinalAnswer(answer=_without_a_pick(situation))
    if situation.cards:
        return FinalAnswer(answer=_about(situation.cards[0], situation.fact), names=[situation.cards[0].name])
    pick, *others = situation.places[:3]
    about = next((said for said in sentences(pick.description) if not LABELLED.match(said)), "")
    parts = [
        f"Try {pick.name}{f' ({pick.area})' * bool(pick.area)}.",
        f"The guide says: “{about}”" if 0 < len(about) <= MAX_QUOTE and not LINK.search(about) else "",
        *(f"{why}." for why in pick.why if "Reddit" in why),
        _stated("prices", price_text(pick)) if situation.wish.max_price and price_text(pick) else "",
        f"Also worth a look: {listed([place.name for place in others])}." if others else "",
    ]
    return FinalAnswer(answer=" ".join(filter(None, parts)), names=[place.name for place in (pick, *others)])


def recommendation(answer: FinalAnswer, situation: Situation) -> Recommendation:
    """The finished recommendation. Its address and phone number come from the listing, and never from an engine."""
    pick = next(iter(named_places(answer, situation)), None)
    places = situation.cards or sorted(situation.places, key=lambda place: place is not pick)
    numbered = situation.numbered
    if not situation.cards:
        numbered = list(dict.fromkeys([*numbered, *(place.name for place in places)]))
        places = [place.model_copy(update={"number": numbered.index(place.name) + 1}) for place in places]
    text = " ".join(answer.answer.split()) + (f"\n{_contact(pick)}" if pick else "")
    return Recommendation(
        answer="\n\n".join([text, *_footnotes(situation)]),
        phone_number=pick.phone if pick else "",
        address=pick.address if pick else "",
        places=situation.on_screen or places,
        pick=next((place.number for place in places if pick and place.name == pick.name), 0),
        numbered=numbered,
        wish=situation.own_wish,
        asks_for_town=_lacks_town(situation),
        searches=[result.label for result in situation.results],
        memory_used=situation.memory_used if situation.places or situation.results else [],
        turned_down=situation.wish.turned_down,
        failures=situation.best.failures if situation.best else [],
        checks=check_answer(answer, situation) if pick else [],
    )


def _about(place: Place, fact: Fact | None) -> str:
    """The answer to a question about a card. The address and the phone number are added to every answer."""
    facts = {"hours": _stated("hours", place.hours), "price": _stated("prices", price_text(place))}
    return " ".join([f"Here is {place.name}.", *(text for name, text in facts.items() if fact in (name, None))])


def _stated(label: str, fact: str) -> str:
    if not fact:
        return f"No source gives its {label}."
    is_unfit = LINK.search(fact) or len(fact) > MAX_QUOTE
    return f"Its {label} are on its card." if is_unfit else f"{label.capitalize()}: {fact.rstrip('.')}."


def _lacks_town(situation: Situation) -> bool:
    """Whether the owner has yet to name a town that a source knows."""
    if result := situation.best:
        return not result.considered and not result.failures
    return situation.intent not in ("talk", "about_card")


def _footnotes(situation: Situation) -> list[str]:
    """What Steward adds to any engine's answer: shortfalls, the memory used, and which sources failed."""
    is_sample = any(credit.is_sample for place in situation.places for credit in place.credits)
    sample = [f"{TOWN} and its restaurants are fictional: this is the sample guide."] * is_sample
    if not (result := situation.best):
        return sample
    notes = list(result.remarks) if result.places else []
    if result.places and not (first := situation.results[0]).places:
        notes.append(f"Nothing fitted “{first.label}”, so I tried “{result.label}”.")
    if name := situation.wish.maybe_place:
        notes.append(f"I looked in {result.place}. If “{name}” is the town, say “in {name.title()}”.")
    if used := [*situation.memory_used, *(f"{name} is not for you" for name in result.left_out)]:
        notes.append(f"From memory: {listed(used)}.")
    return list(filter(None, [" ".join(notes + sample), *(result.failures if result.places else [])]))


def _contact(pick: Place) -> str:
    return f"{pick.name}: {pick.address or 'no address listed'} · {pick.phone or 'no phone number listed'}"


def _without_a_pick(situation: Situation) -> str:
    if result := situation.best:
        return " ".join([*_why_nothing(result, situation.wish), *result.remarks, *result.failures])
    if situation.on_screen:
        return "I have changed nothing. Use the controls or a card's buttons, or name another food or town."
    if situation.intent in ("talk", "about_card"):
        return "I have not searched. Name a food and a town, such as “cheap noodles in Lisbon”, or use the controls."
    if name := situation.wish.maybe_place:
        return f"Is “{name}” the town? Say yes, or name the town."
    return "Which town or city should I look in?"


def _why_nothing(result: Result, wish: Wish) -> list[str]:
    price = " at a lower price" if wish.cheaper_than else " within your limit" * bool(wish.max_price)
    limits = f" without {listed(wish.avoid, 'or')}" * bool(wish.avoid) + price + f" on {wish.day}" * bool(wish.day)
    nothing = f"I found nothing{' else' * bool(wish.turned_down)} that fits “{result.query}”{limits} in {result.place}"
    if result.considered:
        return [f"{nothing}, among the {result.considered} places I know there. Try another dish, or fewer conditions."]
    if result.remarks:
        return []
    return [
        f"I could not look that up, though the sample town, {TOWN}, always works." if result.failures else f"{nothing}."
    ]
