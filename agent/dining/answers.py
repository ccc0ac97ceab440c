"""Answers put together from the sources' own facts."""

import re

from agent.dining.checks import LINK, check_answer, named_places
from agent.dining.places import Place, Recommendation
from agent.dining.sample_guide import TOWN
from agent.dining.search import Result
from agent.dining.steps import FinalAnswer, Situation
from agent.dining.wishes import Wish
from agent.dining.words import SENTENCE_END, listed

INVITATION = "Tell me what you feel like and where, such as “cheap noodles in Lisbon”."
MAX_QUOTE = 240
LABELLED = re.compile(r"\w+: ")  # "Metro: Red line." says nothing of the food


def compose(situation: Situation) -> FinalAnswer:
    """Build an answer from the listings alone, without asking an engine."""
    if not situation.places:
        return FinalAnswer(answer=_without_a_pick(situation))
    pick, *others = situation.places[: 1 if situation.cards else 3]
    about = next((said for said in SENTENCE_END.split(pick.description) if not LABELLED.match(said)), "")
    asked = {"Hours": pick.hours, "Prices": pick.price} if situation.cards else {}
    sentences = [
        f"{'Here is' if situation.cards else 'Try'} {pick.name}{f' ({pick.area})' * bool(pick.area)}.",
        f"The guide says: “{about}”" if 0 < len(about) <= MAX_QUOTE and not LINK.search(about) else "",
        *(f"{why}." for why in pick.why if "Reddit" in why),
        *(f"{label}: {fact.rstrip('.')}." for label, fact in asked.items() if fact and not LINK.search(fact)),
        f"Also worth a look: {listed([place.name for place in others])}." if others else "",
    ]
    return FinalAnswer(answer=" ".join(filter(None, sentences)), names=[place.name for place in (pick, *others)])


def recommendation(answer: FinalAnswer, situation: Situation) -> Recommendation:
    """The finished recommendation. Its address and phone number come from the listing, and never from an engine."""
    pick = next(iter(named_places(answer, situation)), None)
    text = " ".join(answer.answer.split()) + (f"\n{_contact(pick)}" if pick else "")
    return Recommendation(
        answer="\n\n".join([text, *_footnotes(situation)]),
        phone_number=pick.phone if pick else "",
        address=pick.address if pick else "",
        places=sorted(situation.places, key=lambda place: place is not pick),
        searches=[result.label for result in situation.results],
        memory_used=situation.memory_used if situation.places or situation.results else [],
        turned_down=situation.wish.turned_down,
        failures=situation.best.failures if situation.best else [],
        checks=check_answer(answer, situation) if pick else [],
    )


def _footnotes(situation: Situation) -> list[str]:
    """What Steward adds to any engine's answer: shortfalls, the memory used, and which sources failed."""
    is_sample = any(credit.is_sample for place in situation.places for credit in place.credits)
    sample = [f"{TOWN} and its restaurants are fictional: this is the sample guide."] * is_sample
    if not (result := situation.best):
        return sample
    notes = list(result.remarks) if result.places else []
    if result.places and not (first := situation.results[0]).places:
        notes.append(f"Nothing fitted “{first.label}”, so I tried “{result.label}”.")
    if used := [*situation.memory_used, *(f"{name} is not for you" for name in result.left_out)]:
        notes.append(f"From memory: {listed(used)}.")
    return list(filter(None, [" ".join(notes + sample), *(result.failures if result.places else [])]))


def _contact(pick: Place) -> str:
    return f"{pick.name}: {pick.address or 'no address listed'} · {pick.phone or 'no phone number listed'}"


def _without_a_pick(situation: Situation) -> str:
    if result := situation.best:
        return " ".join([*_why_nothing(result, situation.wish), *result.remarks, *result.failures])
    if situation.intent in ("talk", "about_card"):
        return f"I find places to eat and drink. {INVITATION}"
    return "Which town or city should I look in?"


def _why_nothing(result: Result, wish: Wish) -> list[str]:
    limits = f" without {listed(wish.avoid, 'or')}" * bool(wish.avoid) + " within your limit" * bool(wish.max_price)
    nothing = f"I found nothing{' else' * bool(wish.turned_down)} that fits “{result.query}”{limits} in {result.place}"
    if result.considered:
        return [f"{nothing}, among the {result.considered} places I know there. Try another dish, or fewer conditions."]
    if result.remarks:
        return []
    return [
        f"I could not look that up, though the sample town, {TOWN}, always works." if result.failures else f"{nothing}."
    ]
