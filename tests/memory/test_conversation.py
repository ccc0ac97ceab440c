from datetime import UTC, datetime, timedelta
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import InputError
from agent.memory.conversation import FORGOTTEN, MAX_CONTENT, ConversationLog
from agent.storage import Storage

NOW = datetime(2030, 5, 6, tzinfo=UTC)
FACTS = [
    "The spare key is under the blue flowerpot.",
    "My manager is Dana.",
    "The wifi password is tulip-42.",
    "Ticket QX7731 was closed on the same afternoon that the roof of the old warehouse finally stopped leaking.",
    "Are you coming to the concert?",
    "I have a dentist appointment next Tuesday.",
]


def new_log(embed, texts=(), storage=None):
    log = ConversationLog(storage or Storage(), embed, lambda: NOW)
    for text in texts:
        log.add("user", text)
    return log


def contents(entries):
    return [entry.content for entry in entries]


@pytest.mark.parametrize(("query", "fact"), [("spare keys", 0), ("who is my boss?", 1), ("qx7731", 3), ("teeth", 5)])
def test_finds_by_words_or_by_meaning(embed, query, fact):
    assert contents(new_log(embed, FACTS).search(query))[0] == FACTS[fact]


@pytest.mark.parametrize("query", ["quantum chromodynamics", "blue whale migration", "what is the", "?!", " "])
def test_finds_nothing_when_nothing_is_relevant(embed, query):
    assert new_log(embed, FACTS).search(query) == []


def test_a_reply_is_found_through_its_question_but_not_across_conversations(embed):
    log = new_log(embed)
    log.add("assistant", "Which instrument did you learn as a child?", "one")
    log.add("user", "The train was late.", "two")
    log.add("user", "A battered old thing from my uncle, for six years.", "one")
    found = contents(log.search("instrument learned as a child"))
    assert "A battered old thing from my uncle, for six years." in found
    assert "The train was late." not in found


def test_an_entry_that_is_left_out_brings_in_no_neighbour(embed):
    log = new_log(embed, ["Where is my passport?", "The train was late."])
    assert log.search("Where is my passport?", keep=lambda entry: "passport" not in entry.content) == []


def test_another_process_sees_writes_and_embeds_only_its_query(embed):
    embedded = []
    writer = Storage()
    reader = new_log(lambda text: embedded.append(text) or embed(text), storage=Storage(store=writer.store))
    log = new_log(cache(embed), FACTS, writer)
    [key] = reader.search("spare key")
    log.forget(key.id)
    for _ in range(70):  # more changes than a table remembers one by one
        log.add("user", "Good morning.")
    log.add("user", "The spare key is now in the shed.")
    assert contents(reader.search("spare key")) == ["The spare key is now in the shed."]
    assert embedded == ["spare key", "spare key"]


def test_adding_indexes_only_the_new_entry_even_through_a_new_view(embed, monkeypatch):
    storage, indexed = Storage(), []
    new_log(embed, FACTS, storage).search("key")
    monkeypatch.setattr("agent.memory.conversation.stems", lambda text: indexed.append(text) or [])
    new_log(embed, ["One more."], storage).search("key")
    assert indexed == ["One more.", "key"]


def test_forgetting_blanks_the_reply_and_every_answer_that_drew_on_it(embed):
    log = new_log(embed)
    secret = log.add("user", "The gate code is 4471.", "one")
    log.add("assistant", "4471, noted.", "one")
    quote = log.add("assistant", "You said 4471.", "two", {"memories": [secret.id]})
    log.add("assistant", "I said that you said 4471.", "two", {"memories": [quote.id]})
    log.add("assistant", "Good night.", "two")
    log.forget(secret.id)
    assert contents(log.recent(9)) == [FORGOTTEN, FORGOTTEN, FORGOTTEN, "Good night."]
    assert log.search("gate code 4471") == log.search(FORGOTTEN) == []


def test_recent_is_in_order_of_time(embed):
    log = new_log(embed, ["first", "second"])
    log.table.update(log.add("user", "imported", "old").id, timestamp=NOW - timedelta(1))
    assert contents(log.recent(2)) == ["first", "second"]
    assert contents(log.recent(5, "old")) == ["imported"]
    assert log.recent(0) == log.search("first", 0) == []


def test_bad_entries_are_refused(embed):
    log = new_log(embed, ["x" * MAX_CONTENT])
    for role, text in [("tool", "hello"), ("user", " "), ("user", "x" * (MAX_CONTENT + 1))]:
        with pytest.raises(InputError):
            log.add(role, text)
    assert len(log.table) == 1


@pytest.fixture(scope="module")
def quick_embed(embed):
    return cache(embed)


@given(st.lists(st.tuples(st.sampled_from(FACTS), st.sampled_from("ab")) | st.integers(0, 30), max_size=30))
def test_an_index_kept_up_to_date_answers_as_a_new_one_does(quick_embed, actions):
    storage = Storage()
    log = new_log(quick_embed, storage=storage)
    for action in actions:
        if isinstance(action, tuple):
            log.add("user", *action)
        elif entries := log.table.all():
            log.forget(entries[action % len(entries)].id)
        log.search("key")
    rebuilt = new_log(quick_embed, storage=Storage(store=storage.store))
    for query in ("spare key", "concert", "Dana's password"):
        assert log.search(query, 10) == rebuilt.search(query, 10)
