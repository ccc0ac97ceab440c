from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from agent.dining.situation import read_situation
from agent.dining.words import words
from agent.engines.builtin.dining.follow_ups import follow_conversation
from agent.engines.builtin.dining.senses import sense_of
from agent.engines.builtin.dining.wishes import is_about_dining


@pytest.fixture(scope="module")
def wish(embed):
    return lambda text: follow_conversation(text.split(" | "), partial(sense_of, embed=embed))


@pytest.mark.parametrize(
    ("said", "place"),
    [
        ("best tacos in mexico city", "mexico city"),
        ("rio de janeiro steak", "rio de janeiro"),
        ("where to eat in nice", "nice"),
        ("a nice dinner", ""),
        ("Lisbon, cheap fish", "Lisbon"),
        ("a drink in The Hague", "The Hague"),
        ("vegan brunch in St. Louis", "St. Louis"),
        ("a french bistro in the French Quarter", "French Quarter"),
        ("dinner in the old harbour", ""),
        ("lunch in leeds city centre", "leeds"),
        ("ramen near Namba Station in Osaka", "Namba Station, Osaka"),
        ("barbecue in Athens, Georgia", "Athens, Georgia"),
        ("mussels in white wine in brussels", "brussels"),
        ("I'm in the mood for thai in new york tonight", "new york"),
        ("I'm in rome | I'm in a meeting | I'm in trouble | coffee near my hotel", "rome"),
        ("We're visiting Kyoto next week | tempura?", "Kyoto"),
        ("We're spending two nights in Seattle | pho?", "Seattle"),
        ("I'm interested in Physics | I was born in Oslo | pho?", ""),
        ("burgers in Graz sometime", "Graz"),
        ("My sister was in Oslo | a burger nearby", ""),
        ("where can I get a burger? | bath", "bath"),
        ("pizza in Ghent | what about bruges", "bruges"),
    ],
)
def test_the_place_is_found_without_a_list_of_cities(wish, said, place):
    assert wish(said).place == place


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("anything but pizza", {"avoid": ["pizza"]}),
        ("I don't want sushi, I want noodles", {"foods": ["noodles"], "avoid": ["sushi"]}),
        ("no seafood or steak, somewhere romantic", {"avoid": ["seafood", "steak"], "extras": ["romantic"]}),
        ("dim sum, nothing too expensive", {"foods": ["dim sum"], "budget": "cheap"}),
        ("I fancy a kebab", {"foods": ["kebab"]}),
        ("a fancy dinner", {"budget": "splurge"}),
        (
            "gluten-free pasta under $20",
            {"foods": ["pasta"], "diet": ["gluten-free"], "max_price": 20, "currency": "$"},
        ),
        ("I'm allergic to shellfish | thai food", {"foods": ["thai"], "avoid": ["shellfish"]}),
        ("I don't eat meat | lunch", {"diet": ["vegetarian"]}),
        ("I'm vegan | I'm not vegan anymore | dinner", {}),
        ("cheap pizza | and goulash?", {"foods": ["goulash"], "budget": "cheap"}),
        ("pizza | somewhere cheaper", {"foods": ["pizza"], "budget": "cheap"}),
        ("cheap pizza | where should I have dinner?", {}),
        ("anything but pizza | actually, pizza", {"foods": ["pizza"]}),
    ],
)
def test_the_wish_is_read_and_carried_on(wish, said, expected):
    assert wish(said).model_dump(exclude_defaults=True) == expected


def test_one_s_own_diet_travels_and_a_single_request_s_does_not(wish):
    assert wish("I'm vegan | brunch in Oslo | pizza in Turin").diet == ["vegan"]
    assert wish("vegan brunch in Oslo | and pizza?").diet == ["vegan"]
    assert wish("vegan brunch in Oslo | pizza in Turin").diet == []


@pytest.mark.parametrize(
    "said",
    [
        "I'm hungry",
        "I'm in Graz, schnitzel?",
        "sushi san francisco",
        "Could you find us a table for four?",
        "I'd like some Ethiopian food",
        "pizza in Ghent | and in Bruges?",
        "pizza in Ghent | something else",
        "pizza in Ghent | what's their phone number?",
        "where can I get a burger? | I'm in Cape Town",
    ],
)
def test_requests_are_recognised(said):
    *earlier, text = said.split(" | ")
    assert is_about_dining(text, earlier)


@pytest.mark.parametrize(
    "said",
    [
        "I love sushi",
        "I had pizza yesterday",
        "am I free for lunch on Friday?",
        "what did I say about pizza?",
        "Is coffee bad for you?",
        "I'm looking for a Japanese teacher",
        "how do I make pancakes?",
        "and in Bruges?",
        "pizza in Ghent | thanks!",
        "pizza in Ghent | I'm vegan",
        "pizza in Ghent | what's on my calendar?",
    ],
)
def test_other_talk_is_not_a_request(said):
    *earlier, text = said.split(" | ")
    assert not is_about_dining(text, earlier)


PIECES = st.sampled_from(["in", "the", "not", "pizza", "Rome", ",", "St.", "'s", "under", "€5", "and", "(", "of", "_"])


@given(st.lists(st.lists(PIECES | st.text(max_size=5), max_size=10).map(" ".join), min_size=1, max_size=3))
def test_any_conversation_gives_a_place_made_of_its_own_words(said):
    place = follow_conversation(said, lambda _: "place").place
    assert set(words(place)) <= set(words(" ".join(said)))


@pytest.mark.parametrize(
    ("said", "place"),
    [
        ("I'm staying at Hotel Bristol | sushi near me", ""),
        ("I'm in Ghent | we're staying at the Marriott | sushi near me", "Ghent"),
        ("pizza near the Grand Hotel in Oslo", "Oslo"),
        ("dim sum london pls", "london"),
        ("in Leeds for a conference | dinner?", "Leeds"),
        ("fish restaurant london thats cheap", "london"),
        ("indian paris | ok and burgers?", "paris"),
        ("pizza in Oslo | not that one", "Oslo"),
    ],
)
def test_hotels_and_dishes_are_not_taken_for_the_town(wish, said, place):
    assert wish(said).place == place


@pytest.mark.parametrize(
    ("text", "is_request"),
    [
        ("any good khachapuri in Berlin?", True),
        ("I don't eat meat, what's good in Leeds", True),
        ("what's the best way to store basil", False),
        ("Where is the boiler?", False),
        ("spanish lessons madrid", False),
        ("find me a good plumber in Leeds", False),
    ],
)
def test_an_unknown_dish_is_a_request_only_when_it_is_sought(embed, text, is_request):
    assert is_about_dining(text, [], partial(sense_of, embed=embed)) == is_request


@pytest.mark.parametrize(("text", "place"), [("curry shoreditch", "shoreditch"), ("chicken karaage", "")])
def test_a_strange_last_word_is_tried_as_the_place_when_there_is_no_other(assistant, text, place):
    assert read_situation([HumanMessage(text)], assistant.context).wish.place == place
