"""How the built-in engine fills in the search controls."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.dining.steps import Earlier
from agent.dining.words import words
from agent.engines.builtin.dining.requests import read_request

WEDNESDAY = 2


@pytest.fixture(scope="module")
def wish(embed):
    def after(texts):
        earlier = Earlier()
        for text in texts.split(" | "):
            earlier = Earlier(wish=read_request([text], [], earlier, WEDNESDAY, embed).wish)
        return earlier.wish

    return after


@pytest.mark.parametrize(
    ("said", "place"),
    [
        ("best tacos in mexico city", "mexico city"),
        ("steak in Rio de Janeiro", "Rio de Janeiro"),
        ("where to eat in Nice", "Nice"),
        ("a nice dinner", ""),
        ("a drink in The Hague", "The Hague"),
        ("vegan brunch in St. Louis", "St. Louis"),
        ("a french bistro in the French Quarter", "French Quarter"),
        ("dinner in the old harbour", ""),
        ("lunch in leeds city centre", "leeds"),
        ("ramen near Namba Station in Osaka", "Namba Station, Osaka"),
        ("barbecue in Athens, Georgia", "Athens, Georgia"),
        ("dinner in Ghent, cheap and quiet", "Ghent"),
        ("mussels in white wine in brussels", "brussels"),
        ("I'm in the mood for thai in new york tonight", "new york"),
        ("I'm in rome | I'm in a meeting | I'm in trouble | coffee near my hotel", "rome"),
        ("burgers in Graz sometime", "Graz"),
        ("pizza near the Grand Hotel in Oslo", "Oslo"),
        ("pizza in Ghent | and in bruges?", "bruges"),
        ("curry shoreditch", ""),
        ("Lisbon, cheap fish", ""),
        ("dinner in peace", ""),
        ("lunch in March", ""),
    ],
)
def test_a_name_is_the_town_only_where_it_is_given_as_one(wish, said, place):
    assert wish(said).place == place


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("anything but pizza", {"avoid": ["pizza"]}),
        ("I don't want sushi, I want noodles", {"foods": ["noodles"], "avoid": ["sushi"]}),
        ("no seafood or steak, somewhere romantic", {"avoid": ["seafood", "steak"], "extras": ["romantic"]}),
        ("dim sum, nothing too expensive", {"foods": ["dim sum"], "budget": "cheap"}),
        ("I fancy a kebab tomorrow", {"foods": ["kebab"], "day": "Thursday"}),
        ("a posh dinner", {"budget": "splurge"}),
        ("tapas, 25 euros at most", {"foods": ["tapas"], "max_price": 25, "currency": "€"}),
        (
            "gluten-free pasta under $20",
            {"foods": ["pasta"], "diet": ["gluten-free"], "max_price": 20, "currency": "$"},
        ),
        ("I'm allergic to shellfish | thai food", {"foods": ["thai"], "avoid": ["shellfish"]}),
        ("I don't eat meat | lunch", {"diet": ["vegetarian"]}),
        ("I'm vegan | I'm not vegan anymore | dinner", {}),
        ("cheap pizza | and goulash?", {"foods": ["goulash"], "budget": "cheap"}),
        ("pizza | somewhere cheaper", {"foods": ["pizza"], "budget": "cheap"}),
        ("pizza | where should I have dinner?", {}),
        ("anything but pizza | actually, pizza", {"foods": ["pizza"]}),
    ],
)
def test_the_wish_is_read_and_carried_on(wish, said, expected):
    assert wish(said).model_dump(exclude_defaults=True) == expected


def test_of_other_talk_only_where_the_owner_is_counts(embed):
    said = ["We're staying in Kyoto", "My sister lives in Oslo", "Am I free for lunch in Bonn on Friday?", "tempura?"]
    wish = read_request(said, [], None, WEDNESDAY, embed).wish
    assert wish.model_dump(exclude_defaults=True) == {"place": "Kyoto", "foods": ["tempura"]}


PIECES = st.sampled_from(["in", "the", "not", "pizza", "Rome", ",", "St.", "'s", "under", "€5", "and", "(", "of", "_"])


@given(st.lists(st.lists(PIECES | st.text(max_size=5), max_size=10).map(" ".join), min_size=1, max_size=3))
def test_any_conversation_gives_a_place_made_of_its_own_words(wish, said):
    assert set(words(wish(" | ".join(said)).place)) <= set(words(" ".join(said)))
