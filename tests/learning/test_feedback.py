import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.engines.builtin.learning.typed_in import proposals_from_words
from agent.engines.builtin.learning.wishes import read_wishes
from agent.errors import InputError
from agent.memory.rules import Rule
from agent.ui.memory.preferences import save_preference

REPLY, INVITATION = "write_email", "schedule_meeting"


def pairs(rules):
    return [f"{rule.name}={rule.value}" for rule in rules]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (
            "shorter and less formal, and say that I look forward to it",
            ["length=short", "tone=casual", "add_phrase=I look forward to it."],
        ),
        ("Way too wordy, get to the point", ["length=short"]),
        ("Could you make this shorter?", ["length=short"]),
        ("it's too short, add more detail", ["length=long"]),
        ("Don’t be so stiff", ["tone=casual"]),
        ("Too casual.", ["tone=formal"]),
        ("sign off with Cheers", ["sign_off=Cheers,"]),
        ("say cheers instead of best", ["sign_off=Cheers,"]),
        ('Keep my replies brief and end with "Warmly, Noor"', ["length=short", "sign_off=Warmly,\nNoor"]),
        ('Use "Hey" instead of "Hi"', ["greeting=Hey {name},"]),
        ("no greeting or sign-off", ["greeting=", "sign_off="]),
        ("stop saying circle back", ["avoid_phrase=circle back"]),
        ("drop the 'short and sweet' line", ["avoid_phrase=short and sweet"]),
        ("Always mention that I work remotely", ["add_phrase=I work remotely."]),
        ("Keep meetings short, 20 minutes", ["minutes=20"]),
    ],
)
def test_feedback_on_a_reply_becomes_rules(text, rules):
    understood = read_wishes(text, REPLY)
    assert (pairs(understood.lasting_rules), understood.answer, understood.leftover) == (rules, "", "")


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Make it 30 minutes rather than 45. I like my meetings after 2pm.", ["minutes=30", "earliest=14:00"]),
        ("20 minutes instead of an hour, and I prefer afternoon meetings after 3", ["minutes=20", "earliest=15:00"]),
        ("45 is too long, half an hour is plenty", ["minutes=30"]),
        ("cut it from 45 to 25 minutes", ["minutes=25"]),
        ("Keep Mondays and Fridays free", ["avoid_day=Monday", "avoid_day=Friday"]),
        ("I only meet on Mondays, Tuesdays and Thursdays", ["avoid_day=Wednesday", "avoid_day=Friday"]),
        ("I don't do mornings", ["earliest=12:00"]),
        ("I prefer mornings", ["latest=12:00"]),
        ("Not before 10am please", ["earliest=10:00"]),
        ("nothing after 4", ["latest=16:00"]),
        ("meetings between 10 and 4", ["earliest=10:00", "latest=16:00"]),
        ("Put their name in the title", ["title={name}: {subject}"]),
    ],
)
def test_feedback_on_an_invitation_becomes_rules(text, rules):
    understood = read_wishes(text, INVITATION)
    assert (pairs(understood.lasting_rules), understood.leftover) == (rules, "")


@pytest.mark.parametrize(
    "text",
    [
        "make it Friday at 3",
        "Not Friday",
        "shorter",
        "move it to the afternoon",
        "30 minutes later",
        "I'm busy on Thursday",
    ],
)
def test_a_wish_for_this_meeting_is_neither_a_rule_nor_left_over(text):
    understood = read_wishes(text, INVITATION)
    assert (understood.rules, understood.leftover) == ([], "")


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("tell her the scope and the budget are fine", "The scope and the budget are fine."),
        ("tell her it was too long", "It was too long."),
        ("ask him whether he needs the raw data", "Could you let me know whether you need the raw data?"),
        ("say I look forward to the Lisbon trip", "I look forward to the Lisbon trip."),
        ("I can't do it before Monday", "I can't do it before Monday."),
    ],
)
def test_a_message_for_the_sender_is_said_once(text, sentence):
    understood = read_wishes(text, REPLY)
    assert ([*understood.say, understood.answer][0], understood.rules, understood.leftover) == (sentence, [], "")


def test_this_time_holds_for_the_draft_and_no_longer():
    understood = read_wishes("Shorter, just this once. Sign off with Cheers.", REPLY)
    assert pairs(understood.rules) == ["length=short", "sign_off=Cheers,"]
    assert pairs(understood.lasting_rules) == ["sign_off=Cheers,"]


@pytest.mark.parametrize(
    ("text", "leftover"),
    [
        ("Shorter, and write in Spanish", "write in Spanish"),
        ("Don't use emojis, and put the answer first", "Don't use emojis … put the answer first"),
        ("I never take calls on Friday afternoons", "I never take calls on Friday afternoons"),
        ("remove the second paragraph", "remove the second paragraph"),
    ],
)
def test_what_cannot_be_applied_is_left_word_for_word(text, leftover):
    understood = read_wishes(text, INVITATION if "calls" in text else REPLY)
    assert (understood.leftover, understood.answer) == (leftover, "")


WORDS = """say tell her not no never always too short after before between and from 0 7 25 99 13pm 2:75 minutes hours
meetings Fridays sign off with " ' , . call it title use Hi {name} mornings this time only"""


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join), st.sampled_from([REPLY, INVITATION]))
def test_any_feedback_is_read_without_an_error(text, action):
    understood = read_wishes(text, action)
    assert set(understood.lasting_rules) <= set(understood.rules)


@pytest.mark.parametrize(
    ("topic", "text", "rule"),
    [
        ("response", "Sign off with Cheers", Rule(name="sign_off", value="Cheers,")),
        ("calendar", "After 2pm", Rule(name="earliest", value="14:00")),
        ("calendar", "Not on Friday", Rule(name="avoid_day", value="Friday")),
        (
            "triage",
            "Ignore mail from shop.example",
            Rule(name="classification", value="ignore", mails={"senders": "shop.example"}),
        ),
        ("response", "Write in Spanish", None),
        ("dining", "Keep it casual", None),
    ],
)
def test_typed_words_are_kept_with_the_rule_that_they_state(topic, text, rule):
    proposal = proposals_from_words(topic, text)[0]
    assert (proposal.topic, proposal.text, proposal.rule) == (topic, text, rule)


def test_typed_words_may_hold_several_rules():
    assert pairs(p.rule for p in proposals_from_words("response", "short and casual")) == [
        "length=short",
        "tone=casual",
    ]


@pytest.mark.parametrize("text", [" ", "x" * 601])
def test_empty_or_overlong_words_are_refused(assistant, text):
    with pytest.raises(InputError, match="1 to 600"):
        save_preference(assistant.context, "response", text)


@pytest.mark.parametrize(
    ("text", "rules", "for_sender"),
    [
        ("don't say thanks", ["avoid_phrase=thanks", "avoid_phrase=thank you"], False),
        ("lose the exclamation marks", ["avoid_phrase=!"], False),
        ("sign off with just my first name", ["sign_off={my name}"], False),
        ("reads like a machine", ["tone=casual"], False),
        ("address him as Prof Okafor", ["greeting=Dear Prof Okafor,"], True),
        ("call her tomorrow", [], False),
    ],
)
def test_everyday_complaints_become_rules(text, rules, for_sender):
    understood = read_wishes(text, REPLY)
    assert (pairs(understood.lasting_rules), understood.for_sender) == (rules, for_sender)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("say tuesday instead of friday", REPLY),
        ("translate it into Dutch", REPLY),
        ("make it a video call", INVITATION),
        ("add ken@quarry.example", REPLY),
        ("invite Ken", INVITATION),
    ],
)
def test_an_order_for_this_draft_that_cannot_be_followed_is_neither_sent_nor_kept(text, action):
    understood = read_wishes(text, action)
    assert (understood.say, understood.answer, understood.leftover) == ([], "", text)


def test_a_refusal_keeps_its_reason():
    assert read_wishes("decline, I'm away", INVITATION).say == ["I'm afraid I have to decline, as I'm away."]
