import pytest

from agent.text import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Ask Dr. Ito.", "Is she in?", "yes!", "good"],
        ["We meet on Oct. 12 at 3 p.m. CET.", "J. Smith joins."],
        ["Order No. 5 costs approx. 40 euros.", "Acme Inc. has paid."],
        ["Try Mt. Fuji Diner on Main St. in town.", "It is cheap."],
        ["会議は明日です。", "来られますか？"],
    ],
)
def test_a_sentence_ends_at_its_stop_but_not_at_an_abbreviation(expected):
    assert sentences(" ".join(expected)) == expected


def test_wrapped_lines_are_joined_and_list_items_stand_alone():
    text = "Hi Ana,\r\n\r\nPlease bring these\r\nthings:\r\n- a tent\r\n2. a stove"
    assert sentences(text) == ["Hi Ana,", "Please bring these things:", "a tent", "a stove"]
