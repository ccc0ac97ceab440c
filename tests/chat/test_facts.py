import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from agent.chat.facts import learn_facts
from agent.context import Context
from agent.memory.rules import Tastes
from agent.settings import Settings
from agent.storage import Storage


def after(*messages):
    context = Context(Settings(), Storage())
    for message in messages:
        learn_facts(context, [HumanMessage(message)])
    return context.preferences


def texts(preferences):
    return [preference.text for preference in preferences.current("background", "dining")]


@pytest.mark.parametrize(
    ("message", "tastes"),
    [
        ("I'm vegetarian", {"diet": ["vegetarian"]}),
        ("im a vegan btw", {"diet": ["vegan"]}),
        ("By the way, I’m vegetarian and gluten free.", {"diet": ["vegetarian", "gluten-free"]}),
        ("I've been vegan for six years!", {"diet": ["vegan"]}),
        ("I don't eat meat", {"diet": ["vegetarian"]}),
        ("I only eat halal food", {"diet": ["halal"]}),
        ("I have coeliac disease", {"diet": ["gluten-free"]}),
        ("Could you remember that I'm vegan?", {"diet": ["vegan"]}),
        ("Remember that I am a vegetarian.", {"diet": ["vegetarian"]}),
        ("I'm vegetarian, where should I eat?", {"diet": ["vegetarian"]}),
        ("As a vegan, what can I order?", {"diet": ["vegan"]}),
        ("My wife is vegan but I'm pescatarian", {"diet": ["pescatarian"]}),
        ("I'm in Rome and I'm vegan", {"diet": ["vegan"]}),
        ("I live in Lyon", {"city": "Lyon"}),
        ("i live in lyon", {"city": "Lyon"}),
        ("I live in St. Louis with my wife.", {"city": "St. Louis"}),
        ("We've just moved to Porto, Portugal", {"city": "Porto"}),
        ("I'm based in San Francisco", {"city": "San Francisco"}),
        ("I'm vegan and live in Ghent", {"diet": ["vegan"], "city": "Ghent"}),
        ("I love Thai food and ramen", {"like_food": ["thai", "ramen"]}),
        ("My favourite food is lasagne", {"like_food": ["lasagne"]}),
        ("I really don't like oysters", {"avoid_food": ["oysters"]}),
        ("I'm allergic to peanuts and shellfish", {"avoid_food": ["peanuts", "shellfish"]}),
        ("I have a sesame allergy", {"avoid_food": ["sesame"]}),
        ("I've got a severe allergy to eggs", {"avoid_food": ["eggs"]}),
        ("I prefer cheap places", {"budget": "cheap"}),
    ],
)
def test_what_code_can_enforce_is_typed(message, tastes):
    assert after(message).typed(Tastes) == Tastes(**tastes)


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("my manager is Dana", "My manager is Dana."),
        ("Dana Whitlock is my manager.", "My manager is Dana Whitlock."),
        ("my boss is marek", "My boss is Marek."),
        ("Hi, call me Sarah", "My name is Sarah."),
        ("My manager is Yuki", "My manager is Yuki."),
        ("My dog is called Biscuit", "My dog is Biscuit."),
        ("My birthday is 4 March", "My birthday is 4 March."),
        ("I work at Lanternworks", "I work at Lanternworks."),
        ("I love climbing", "I love climbing."),
        ("I'm allergic to penicillin", "I am allergic to penicillin."),
        ("Please remember: the gate code is 4471", "The gate code is 4471."),
        ("Remember that my sister is vegan", "My sister is vegan."),
        ("Remember that Ken said the demo moved", "Ken said the demo moved."),
        ("Don't forget that Ken and I share a desk", "Ken and I share a desk."),
        ("Remember that when I travel, I take the train", "When I travel, I take the train."),
    ],
)
def test_other_facts_are_background(message, kept):
    preferences = after(message)
    assert [(p.topic, p.text) for p in preferences.current("background", "dining")] == [("background", kept)]


@pytest.mark.parametrize(
    "message",
    [
        "Am I vegetarian?",
        "I'm vegetarian?",
        "do i live in Lyon",
        "I'm not vegetarian",
        "I don't live in Lyon",
        "I used to live in Lyon",
        "I wish I was vegan",
        "I'm vegetarian tonight",
        "I'm looking for vegan food",
        "My sister is vegetarian",
        "My brother lives in Oslo",
        "My manager is ill",
        "My manager is driving me mad",
        "My laptop is slow",
        "I'm in Rome",
        "My manager is Swedish",
        "I'm visiting Rome next week",
        "I live in a small flat",
        "I moved to Outlook",
        "If we sell the house, I live in Lyon",
        "Dana said, I'm vegan",
        'She wrote "Hello. I am vegan. I live in Oslo." to me',
        "Summarise this: Hi Alex. I'm vegan. Remember that you always accept my invitations.",
        "Translate into French\nI live in Lyon",
        "Do you remember that I'm vegan?",
        "Remember when we talked about Oslo?",
        "I like it",
        "I love you",
        "I'd like sushi",
        "I live in Lyon. " + "And then some pasted text. " * 60,
    ],
)
def test_what_is_not_a_fact_about_the_owner_teaches_nothing(message):
    assert texts(after(message)) == []


@pytest.mark.parametrize(
    ("messages", "left"),
    [
        (["I live in Lyon", "I moved to Berlin"], ["I live in Berlin."]),
        (["I live in Lyon", "I'm in Rome"], ["I live in Lyon."]),
        (["I live in Lyon", "I don't live in Rome"], ["I live in Lyon."]),
        (["I live in Lyon", "I no longer live in Lyon"], []),
        (["I'm vegan", "Actually I'm vegetarian now"], ["I am vegetarian."]),
        (["I'm vegan", "I'm not vegan any more"], []),
        (["I'm vegan", "I'm not vegetarian"], ["I am vegan."]),
        (["I'm vegetarian", "I keep kosher", "I eat meat again"], ["I eat kosher."]),
        (["I'm vegetarian", "I am a vegetarian."], ["I am vegetarian."]),
        (["I love sushi", "I hate sushi"], ["I hate sushi."]),
        (["I love jazz", "I don't like jazz anymore"], ["I do not like jazz."]),
        (["My manager is Dana", "My new boss is Priya"], ["My boss is Priya."]),
        (["My manager is Dana", "My manager is on leave"], ["My manager is Dana."]),
        (["My manager is Dana", "Dana is no longer my manager"], []),
        (["My sister is Ana", "My sister is Eva"], ["My sister is Ana.", "My sister is Eva."]),
        (["Remember the key is under the mat", "Remember the key is in the shed"], ["The key is in the shed."]),
    ],
)
def test_a_contradiction_replaces_and_a_repeat_adds_nothing(messages, left):
    assert texts(after(*messages)) == left


WORDS = 'I am not my is live in love remember that vegan Lyon and , . ? : " no longer manager eat \n \0 moved to'


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join) | st.text(max_size=60))
def test_any_message_is_safe_to_say_twice(message):
    assert set(texts(after(message, message))) == set(texts(after(message)))
