"""The built-in engine, mostly on the sample guide."""

import re
import threading

import pytest

from agent import Assistant, Settings
from agent.dining import venues
from agent.dining.findings import Findings
from agent.dining.places import Credit, Place
from agent.dining.prices import lowest_price
from agent.dining.ranking import SHORTLIST, rank
from agent.dining.sample_guide import SampleGuide
from agent.dining.steps import DiningRequest
from agent.dining.tastes import rate_place, save_tastes, without_tastes
from agent.dining.venues import suggest_venues
from agent.dining.wishes import MAX_REQUEST, Wish
from agent.errors import InputError
from agent.memory.rules import Tastes
from tests.support.diner import Diner


@pytest.fixture
def diner():
    return Diner(city="Port Ellery")


@pytest.mark.parametrize(
    ("said", "pick"),
    [
        ("oysters", "The Salted Oar"),
        ("cheap sushi", "Little Wave Sushi"),
        ("fancy sushi", "Kaito"),
        ("noodles, but not japanese", "Pho Lantern"),
        ("a romantic italian", "Osteria del Faro"),
        ("late pizza in Gullwing Quay", "Slice of Luck"),
        ("steak under $50", "The Iron Capstan"),
        ("a pub", "The Drowned Bell"),
        ("fancy sushi | that's too expensive", "Little Wave Sushi"),
        ("fancy sushi | a bit less pricey?", "Little Wave Sushi"),
        ("halal curry", "Saffron Tide"),
        ("I'm vegetarian | pizza", "Nonna Pia's"),
        ("fancy sushi | something else", "Little Wave Sushi"),
    ],
)
def test_the_first_pick_fits(diner, said, pick):
    found = diner.ask(*said.split(" | "))
    assert found.places[0].name == pick
    assert (found.address, found.phone_number) == (found.places[0].address, found.places[0].phone)
    assert [check.objection for check in found.checks] == [""] * 3


def test_the_conversation_gives_the_place(wiki):
    diner = Diner(wikivoyage_url=wiki.url)
    diner.ask("I'm in Velmora")
    assert diner.picks("a pizzeria near me") == ["Pizzeria Da Nino", "Forno Rosso"]
    assert diner.picks("and sushi?") == ["Hanami"]


def test_with_no_place_it_asks_and_then_carries_on(wiki):
    diner = Diner(wikivoyage_url=wiki.url)
    assert diner.ask("where can I get sushi?").answer == "Which town or city should I look in?"
    assert not wiki.requests
    assert diner.picks("velmora") == ["Hanami"]


@pytest.mark.parametrize(
    "said", ["hello", "thanks!", "I'm interested in Chemistry lessons", "hours of the fifth one", "who are you?"]
)
def test_small_talk_makes_no_search(diner, said):
    found = diner.ask("pizza", said)
    assert found.answer
    assert not found.searches
    assert [place.number for place in found.places] == [1, 2]  # the cards and their buttons stay


@pytest.mark.parametrize("said", ["moussaka", "steak under $10", "tiramisu"])
def test_it_says_when_nothing_fits(diner, said):
    found = diner.ask(said)
    assert "I found nothing that fits" in found.answer
    assert (found.places, found.address, found.phone_number) == ([], "", "")


def test_a_guess_from_the_cuisine_is_called_a_guess(diner):
    found = diner.ask("quesadillas")
    assert found.places[0].name == "Tres Gaviotas"
    assert "nearest cuisine" in found.answer


def test_a_food_that_the_pick_lacks_is_named(diner):
    assert "does not mention “ramen”" in diner.ask("falafel, hummus and ramen").answer


def test_memory_is_used_and_named(diner):
    diner.remember("diet", "vegetarian")
    diner.remember("avoid_food", "japanese")
    found = diner.ask("where should I have dinner?")
    assert all(re.search("vegetarian|vegan", place.description) for place in found.places)
    assert not {"Steam & Ladle", "Little Wave Sushi", "Barnacle Bill's Chip Hut"} & {p.name for p in found.places}
    assert "your city is Port Ellery, your diet is vegetarian and you avoid japanese" in found.answer
    assert "memory read" in [note["kind"] for note in diner.notes]


def test_no_vegetarian_options_is_not_taken_for_vegetarian(diner):
    assert diner.picks("vegetarian fish and chips") == []


def test_a_diet_that_no_listing_mentions_comes_with_a_warning(diner):
    assert "no word on kosher food there, so ask before you go" in diner.ask("kosher pizza").answer


def test_verdicts_on_places_change_the_next_answer(diner):
    first, second = diner.picks("sushi")[:2]
    rate_place(diner.preferences, second, liked=True)
    assert diner.picks("sushi")[0] == second
    rate_place(diner.preferences, second, liked=False)
    found = diner.ask("sushi")
    assert found.places[0].name == first
    assert second not in [place.name for place in found.places]
    assert f"{second} is not for you" in found.answer
    assert len(diner.preferences.current("dining")) == 1


def test_the_sample_town_is_labelled_and_needs_no_network(wiki, reddit):
    diner = Diner(wikivoyage_url=wiki.url, **reddit.settings)
    assert "fictional" in diner.ask("tacos in port ellery").answer
    assert diner.picks("and coffee near the harbour?")[0] == "Foghorn Coffee"
    assert not wiki.requests + reddit.requests
    assert [note["text"] for note in diner.notes][:2] == [
        "Searching for tacos in port ellery",
        "Asking the sample guide",
    ]


def test_the_sample_never_stands_in_for_a_real_city(diner):
    found = diner.ask("pizza in Lisbon")
    assert not found.places
    assert "Wikivoyage could not be reached" in found.answer


def test_sample_phone_numbers_are_reserved_for_fiction():
    places = SampleGuide().search(Wish(place="Port Ellery")).places
    assert all(re.fullmatch(r"\+1 207 555-01\d\d", place.phone) and place.latitude for place in places)


def test_the_length_of_a_request_is_limited(diner):
    assert diner.picks("pizza".ljust(MAX_REQUEST, "!"))
    with pytest.raises(InputError, match="Shorten"):
        diner.ask("pizza".ljust(MAX_REQUEST + 1, "!"))


def test_only_a_shortlist_is_embedded_and_only_once(embed):
    places = [Place(name=f"Stall {number}", description=f"Soup number {number}.") for number in range(300)]
    embedded = []
    for _ in range(2):
        assert rank(places, Wish(foods=["soup"]), lambda text: embedded.append(text) or embed(text)).places
    assert len(embedded) <= SHORTLIST + 2  # and the wish, once for each request


def test_meaning_ranks_where_no_word_matches(embed):
    places = [
        Place(name="Ada", description="Sandwiches at a counter."),
        Place(name="Bo", description="Deer and wild boar."),
    ]
    assert rank(places, Wish(extras=["hunting"]), embed).places[0].name == "Bo"


class Meeting:
    """Answers only once another source is searching too."""

    def __init__(self, name, barrier):
        self.name, self._barrier = name, barrier

    def search(self, wish):
        self._barrier.wait(20)
        return Findings([Place(name=f"{self.name} Soup", credits=[Credit(source=self.name)])])


def test_sources_run_side_by_side():
    barrier = threading.Barrier(2)
    with Assistant(Settings(wikivoyage_url=""), sources=[Meeting("Blog", barrier), Meeting("Zine", barrier)]) as it:
        assert sorted(place.name for place in it.recommend("soup in Velmora").places) == ["Blog Soup", "Zine Soup"]


def test_venues_fit_the_diet_and_have_an_address(diner):
    diner.remember("diet", "vegan")
    found = suggest_venues(diner, "lunch")
    assert len(found) == 3
    assert all("vegan" in place.description and place.address for place in found)


def test_there_are_no_venues_without_a_city_an_answer_or_a_fit(wiki, monkeypatch):
    assert suggest_venues(Diner(), "dinner") == []
    assert suggest_venues(Diner(city="Unreachable"), "dinner") == []
    diner = Diner(city="Velmora", wikivoyage_url=wiki.url)
    assert suggest_venues(diner, "dinner")
    diner.remember("diet", "kosher")
    assert suggest_venues(diner, "dinner") == []

    monkeypatch.setattr(venues, "SECONDS", 0.05)
    never = threading.Barrier(2)
    diner.sources = [Meeting("Slow", never)]
    assert suggest_venues(diner, "dinner") == []
    never.abort()


def test_a_district_can_be_ruled_out_and_a_name_is_no_sign_of_a_mood(embed):
    places = [
        Place(name="Jade Garden", area="Docks", description="Noodles."),
        Place(name="Lotus", area="Docks", description="Noodles, on a terrace."),
        Place(name="Bamboo", area="Downtown", description="Noodles, on a terrace."),
    ]
    ranked = rank(places, Wish(foods=["noodles"], extras=["terrace"], avoid=["downtown"]), embed).places
    assert [place.name for place in ranked] == ["Lotus", "Jade Garden"]


def test_questions_about_cards_leave_them_in_their_order(diner):
    cards = diner.ask("dinner").places
    for said, meant in [
        ("what's their phone number?", 0),
        ("the third one", 2),
        ("and the address?", 2),
        ("number 2", 1),
        (f"tell me about {cards[3].name.lower()}", 3),
    ]:
        found = diner.ask(said)
        assert (found.phone_number, found.places, found.searches) == (cards[meant].phone, cards, [])
    assert cards[3].name not in diner.picks("something else")


def test_a_place_keeps_its_number_until_a_new_search(diner):
    numbers = {place.name: place.number for place in diner.ask("dinner").places}
    later = diner.ask("something else").places
    assert [place.number for place in later] == [numbers.get(place.name, 6) for place in later]
    assert diner.ask("number 6").phone_number == next(place.phone for place in later if place.number == 6)
    assert [place.number for place in diner.ask("pizza").places] == [1, 2]


PRICED = """==Eat==
{{eat|name=Ume|content=The best sushi, famous and excellent sushi. Courses from ¥6,000.}}
{{eat|name=Take|content=Superb sushi. Dinner is 12,000 yen.}}
{{eat|name=Matsu|content=Excellent sushi.}}
{{eat|name=Kiku|hours=M-F 11:00-14:00|content=A counter with 8 seats, and some sushi. Sets are ¥1500-2500.}}"""


def test_a_price_in_a_description_counts(wiki):
    wiki.pages["Velmora"] = PRICED
    diner = Diner(wikivoyage_url=wiki.url)
    assert diner.picks("sushi in Velmora", "cheaper than Ume") == ["Kiku"]
    assert "nothing else that fits “sushi” at a lower price" in diner.ask("cheaper").answer
    found = diner.ask("sushi under ¥3000")
    assert [place.name for place in found.places] == ["Kiku", "Matsu"]
    assert "Sets are ¥1500-2500" in found.answer
    assert "No price to compare with your limit" in found.places[1].why


def test_a_day_rules_out_closed_places_and_missing_hours_are_called_missing(wiki):
    wiki.pages["Velmora"] = PRICED
    diner = Diner(wikivoyage_url=wiki.url)
    assert "Hours: M-F 11:00-14:00." in diner.ask("sushi in Velmora", "when is Kiku open?").answer
    found = diner.ask("on Sunday")
    assert "Kiku" not in [place.name for place in found.places]
    assert "No source gives its hours" in found.answer
    assert "Here is Matsu. No source gives its hours." in diner.ask("Matsu hours").answer


def test_a_word_that_was_not_given_as_a_town_is_offered_and_not_sent(wiki):
    wiki.pages["Brixham"] = wiki.pages["Velmora"]
    diner = Diner(wikivoyage_url=wiki.url)
    for said in ("sushi divorce", "sushi in private", "sushi with Henrietta"):
        assert not diner.ask(said).searches
    assert "Is “brixham” the town?" in diner.ask("sushi brixham").answer
    assert not wiki.requests
    assert diner.picks("yes") == ["Hanami"]


def test_the_controls_are_taken_as_they_are_and_later_messages_build_on_them(diner):
    diner.remember("diet", "vegan")
    shown = Wish(place="Port Ellery", foods=["steak"], max_price=50)
    wish = without_tastes(shown, diner.preferences.typed(Tastes), "Port Ellery")
    found = diner.choose(DiningRequest(intent="search", wish=wish))
    assert (found.places[0].name, found.searches) == ("The Iron Capstan", ["steak in Port Ellery"])
    found = diner.ask("on Friday")
    assert (found.searches, found.wish.max_price) == (["steak in Port Ellery"], 50)
    assert diner.ask("noodles").searches == ["vegan noodles in Port Ellery"]


def test_a_taste_that_the_controls_only_showed_ends_with_its_preference(diner):
    tastes = Tastes(diet=["vegan"], avoid_food=["olives"], budget="cheap")
    assert save_tastes(diner.preferences, tastes) and not save_tastes(diner.preferences, tastes)
    shown = Wish(place="Port Ellery", diet=["vegan"], avoid=["olives"], budget="cheap")
    found = diner.choose(DiningRequest(intent="search", wish=without_tastes(shown, tastes, "Port Ellery")))
    assert found.searches == ["vegan places to eat in Port Ellery"]
    save_tastes(diner.preferences, Tastes())
    assert diner.ask("on Friday").searches == ["places to eat in Port Ellery"]


def test_cheaper_is_cheaper_than_the_pick_and_a_sum_is_a_limit(diner):
    pick = diner.ask("dinner").places[0]
    cheaper = diner.ask("cheaper").places
    assert cheaper and all(lowest_price(place) < lowest_price(pick) for place in cheaper)
    assert all(lowest_price(place)[1] <= 8 for place in diner.ask("lunch, $8 tops").places)


def test_a_refused_pick_stays_away_after_a_search_that_found_nothing(diner):
    assert not diner.picks("pizza", "another one", "another one")
    assert not diner.picks("under $30")
