"""Venues for an invitation. Only the owner's city and tastes reach a source, never a word of the mail."""

from agent.context import Context
from agent.dining import cuisines
from agent.dining.evidence import find
from agent.dining.places import Place
from agent.dining.search import find_places
from agent.dining.tastes import with_tastes
from agent.dining.wishes import Wish
from agent.errors import StewardError
from agent.memory.rules import Tastes

SECONDS = 4.0  # a slower source goes on filling its cache for next time
FOODS = {"breakfast": ["breakfast"], "coffee": ["cafe"]}
MAX_VENUES = 3


def suggest_venues(context: Context, meal: str, city: str = "") -> list[Place]:
    """Places with an address that fit the owner's diet, best first. Empty when there is no city or no answer."""
    wish = Wish(place=city, foods=FOODS.get(meal, []), extras=["quiet", meal], avoid=["takeaway only", "no seats"])
    wish, _ = with_tastes(wish, context.preferences.typed(Tastes), context.settings.city)
    if not wish.place:
        return []
    try:
        places = find_places(context.sources, wish, context.embed, SECONDS).places
    except StewardError:
        return []
    # An invitation has no room for a caveat, so the listing must mention the diet.
    fitting = [place for place in places if all(find(place, cuisines.meeting_diet(diet)).word for diet in wish.diet)]
    return [place for place in fitting if place.address][:MAX_VENUES]
