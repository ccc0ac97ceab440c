"""The closed list of commands, and preferences that are typed as one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.engines.builtin.learning.commands import read_commands
from agent.engines.builtin.learning.feedback import read_preference

WORDS = """shorter and , . less more formal always never say " make it 30 900 minutes after 2pm 25 sign off with"""


def pairs(rules):
    return [f"{rule.name}={rule.value}" for rule in rules if rule]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("shorter and less formal", ["length=short", "tone=casual"]),
        ("More formal, please.", ["tone=formal"]),
        ('End with "Take care, and see you soon"', ["add_phrase=Take care, and see you soon."]),
        ("sign off with cheers", ["sign_off=Cheers,"]),
        ("never say “circle back”", ["avoid_phrase=circle back"]),
        ("Make it 20 minutes instead of 60. No meetings before 10", ["minutes=20", "earliest=10:00"]),
        ("I prefer meetings before 4pm\nno meetings on fridays", ["latest=16:00", "avoid_day=Friday"]),
    ],
)
def test_commands_become_rules(text, rules):
    commands = read_commands(text)
    assert (pairs(commands.rules), commands.others) == (rules, [])


@pytest.mark.parametrize(
    "text",
    ["tell her the film was shorter and less formal", "not shorter", "make it 900 minutes", "less formal than what?"],
)
def test_no_command_is_picked_out_of_other_words(text):
    assert (read_commands(text).rules, read_commands(text).others) == ([], [text])


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_what_is_not_applied_is_quoted_from_the_feedback(text):
    assert all(
        set(it.split()) <= set(text.replace("’", "'").replace("\r", "").split()) for it in read_commands(text).others
    )


def test_a_typed_preference_keeps_its_words_and_may_hold_several_rules():
    proposals = read_preference("response", "shorter and more casual")
    assert (proposals[0].text, pairs(it.rule for it in proposals)) == (
        "shorter and more casual",
        ["length=short", "tone=casual"],
    )
    assert read_preference("response", "Write in Spanish")[0].rule is None
