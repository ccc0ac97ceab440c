"""Checks that an answer keeps to the sources. They compare names, digits and links, so they work in any language."""

import re
from collections.abc import Callable, Iterator

from agent.dining.places import Place
from agent.dining.steps import FinalAnswer, Situation
from agent.dining.words import simple
from agent.reflection.critics import Check

PHONE = re.compile(r"\+?\d(?:[ ()./-]{0,2}\d){6,14}")
LINK = re.compile(r"https?://[!-~]+|\b[\w-]{2,60}(?:@[\w-]{1,60})?\.[a-z]{2,12}\b", re.ASCII)
MAX_ANSWER = 1500


def named_places(answer: FinalAnswer, situation: Situation) -> list[Place]:
    """The places that the answer names and that a search really found. The recommended one comes first."""
    found = {simple(place.name): place for place in reversed(situation.places)}
    return [found[simple(name)] for name in answer.names if simple(name) in found]


def names(answer: FinalAnswer, situation: Situation) -> Iterator[str]:
    found = {simple(place.name) for place in situation.places}
    yield from (f"“{name}” is not one of the places found." for name in answer.names if simple(name) not in found)
    if found and not (answer.names and simple(answer.names[0]) in simple(answer.answer)):
        yield "The answer must name its pick, which is one of the places found."
    if not 0 < len(answer.answer.strip()) <= MAX_ANSWER:
        yield "The answer must be one to three sentences."


def figures(answer: FinalAnswer, situation: Situation) -> Iterator[str]:
    known = [*_facts(answer, situation), *situation.said, situation.wish.place]
    for number in PHONE.findall(answer.answer):
        if not any(_digits(number) in _digits(fact) for fact in known):
            yield f"No source gives {number} for the places named."
    for figure in sorted(_numbers(PHONE.sub("", answer.answer)) - _numbers(" | ".join(known))):
        yield f"The figure {figure} is in no source."


def links(answer: FinalAnswer, situation: Situation) -> Iterator[str]:
    """Object to any link, because anyone can put one into a guide. A place's name that looks like a link is allowed."""
    known = simple(" ".join(place.name for place in situation.places))
    yield from (f"Leave out {link}." for link in LINK.findall(answer.answer) if simple(link) not in known)


CHECKS: dict[str, Callable[[FinalAnswer, Situation], Iterator[str]]] = {
    "The pick is a place that was found": names,
    "Each figure is in a listing or in your request": figures,
    "No link or email address is passed on": links,
}


def check_answer(answer: FinalAnswer, situation: Situation) -> list[Check]:
    return [Check(name=name, objection=" ".join(list(check(answer, situation))[:3])) for name, check in CHECKS.items()]


def _facts(answer: FinalAnswer, situation: Situation) -> list[str]:
    fields = ("name", "address", "directions", "area", "phone", "hours", "price", "description")
    places = named_places(answer, situation)
    return [fact for place in places for fact in (*(getattr(place, field) for field in fields), *place.why)]


def _numbers(text: str) -> set[int]:
    """The numbers in a text, however they are written: "1.200" equals "1,200", and "9" equals "09:00"."""
    joined = re.sub(r"(?<=\d)[,.\u00a0\u202f](?=\d{3}\b)", "", text)
    return {int(digits) for digits in re.findall(r"\d{1,18}", joined)} - {0}


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
