"""From a conversation to a situation: a control or the engine gives the request, and code adds memory and the cards."""

import math
from contextlib import suppress

from langchain_core.messages import AnyMessage
from pydantic import ValidationError

from agent.context import Context
from agent.dining.places import Place, Recommendation
from agent.dining.prices import lowest_price
from agent.dining.steps import DiningRequest, Earlier, Situation, dining_engine
from agent.dining.tastes import with_tastes
from agent.dining.wishes import MAX_REQUEST, Wish
from agent.errors import InputError
from agent.memory.rules import Tastes


def read_situation(messages: list[AnyMessage], context: Context) -> Situation:
    said = [str(message.text) for message in messages if message.type == "human"]
    if not said or not said[-1].strip():
        raise InputError("Say what you would like to eat, and where.")
    if len(said[-1]) > MAX_REQUEST:
        raise InputError(f"That request is longer than {MAX_REQUEST:,} characters. Shorten it and ask again.")
    said, shown = [text[:MAX_REQUEST] for text in said], on_screen(messages)
    cards = sorted(shown.places, key=lambda place: place.number != shown.pick)
    request = chosen_request(messages[-1]) or dining_engine(context).read_wish(context, said, cards, _earlier(messages))
    meant = next((place for place in cards if place.number == request.card), cards[0] if cards else None)
    own = _cheaper(request.wish, meant) if meant and request.intent == "cheaper" else request.wish
    wish, used = with_tastes(own, context.preferences.typed(Tastes), context.settings.city)
    situation = Situation(said=said, intent=request.intent, wish=wish, own_wish=own, memory_used=used)
    if meant and request.intent != "search":
        situation.numbered = shown.numbered or [place.name for place in shown.places]
        situation.wish.turned_down = shown.turned_down + [meant.name] * (request.intent in ("another", "cheaper"))
        if request.intent == "talk":
            situation.on_screen = shown.places
        elif request.intent == "about_card":
            situation.cards = sorted(cards, key=lambda place: place is not meant)
            situation.on_screen, situation.fact = shown.places, request.fact
    return situation


def chosen_request(message: AnyMessage) -> DiningRequest | None:
    """The request of a message that came from a control, which no engine has to read."""
    chosen = message.additional_kwargs.get("chosen")
    return DiningRequest.model_validate(chosen) if chosen else None


def on_screen(messages: list[AnyMessage]) -> Recommendation:
    """The latest recommendation that shows places, together with every pick that the owner has turned down since."""
    latest = None
    for found in filter(None, map(_recommendation, reversed(messages))):
        latest = latest or (found if found.places or found.searches else None)
        if latest and found.places:
            return found.model_copy(update={"turned_down": latest.turned_down})
    return Recommendation(answer="")


def _earlier(messages: list[AnyMessage]) -> Earlier:
    for index in reversed(range(len(messages))):
        if found := _recommendation(messages[index]):
            covered = sum(message.type == "human" for message in messages[:index])
            is_latest = index == len(messages) - 2
            return Earlier(wish=found.wish, messages=covered, asked_for_town=found.asks_for_town and is_latest)
    return Earlier()


def _recommendation(message: AnyMessage) -> Recommendation | None:
    with suppress(ValidationError):  # there is none, or it comes from an imported file that was edited
        return Recommendation.model_validate(message.additional_kwargs.get("details", {}).get("recommendation"))
    return None


def _cheaper(wish: Wish, than: Place) -> Wish:
    """The wish for a place that is known to cost less, by its price or else by its price band."""
    changes: dict[str, object] = {"budget": None, "cheaper_than": than.budget or "mid"}
    if price := lowest_price(than):
        changes |= {"currency": price[0], "max_price": max(math.ceil(price[1]) - 1, 1)}
    return wish.model_copy(update=changes)
