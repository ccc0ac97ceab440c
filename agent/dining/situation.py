"""From a conversation to a situation: the engine reads the wish, and code adds memory and the cards on the screen."""

from contextlib import suppress
from typing import TYPE_CHECKING

from langchain_core.messages import AnyMessage
from pydantic import ValidationError

from agent.dining.places import Recommendation
from agent.dining.prices import lowest_price
from agent.dining.steps import Situation
from agent.dining.tastes import with_tastes
from agent.dining.wishes import MAX_REQUEST
from agent.errors import InputError
from agent.memory.rules import Tastes

if TYPE_CHECKING:
    from agent.context import Context


def read_situation(messages: list[AnyMessage], context: "Context") -> Situation:
    said = [str(message.text) for message in messages if message.type == "human"]
    if not said or not said[-1].strip():
        raise InputError("Say what you would like to eat, and where.")
    if len(said[-1]) > MAX_REQUEST:
        raise InputError(f"That request is longer than {MAX_REQUEST:,} characters. Shorten it and ask again.")
    said, shown = [text[:MAX_REQUEST] for text in said], on_screen(messages)
    request = context.engine.read_wish(context, said, shown.places)
    wish, used = with_tastes(request.wish, context.preferences.typed(Tastes), context.settings.city)
    situation = Situation(said=said, intent=request.intent, wish=wish, memory_used=used)
    if not shown.places or request.intent in ("search", "talk"):
        return situation
    meant = shown.places[min(request.card, len(shown.places)) - 1]
    situation.wish.turned_down = shown.turned_down + [meant.name] * (request.intent in ("another", "cheaper"))
    if request.intent == "about_card":
        situation.cards = sorted(shown.places, key=lambda place: place is not meant)
    elif request.intent == "cheaper":
        situation.wish.budget = "cheap"
        if price := lowest_price(meant):
            situation.wish.currency, situation.wish.max_price = price[0], max(price[1] - 1, 1)
    return situation


def on_screen(messages: list[AnyMessage]) -> Recommendation:
    """The latest recommendation that shows places, together with every pick that the owner has turned down since."""
    latest = None
    for message in reversed(messages):
        with suppress(ValidationError):  # there is none, or it comes from an imported file that was edited
            found = Recommendation.model_validate(message.additional_kwargs.get("details", {}).get("recommendation"))
            latest = latest or (found if found.places or found.searches else None)
            if latest and found.places:
                return found.model_copy(update={"turned_down": latest.turned_down})
    return Recommendation(answer="")
