import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import InputError
from agent.memory.preferences import Origin, Proposal
from agent.memory.rules import Rule, Tastes
from agent.runtime.transfer import MAX_BYTES, MAX_ITEMS, Imported, export_memory, import_memory
from agent.settings import Settings
from agent.storage import Storage
from agent.wiring import AppContext

START = datetime(2030, 5, 6, tzinfo=UTC)
MESSAGE = {"role": "user", "content": "The piano tuner comes in June.", "timestamp": "2030-01-02T10:00:00Z"}
SETTINGS = Settings(timezone="Europe/Berlin")
ticks = count()


def new_context():
    return AppContext(SETTINGS, Storage(), lambda: START + timedelta(seconds=next(ticks)))


def live_in(context, city):
    proposal = Proposal(topic="dining", text=f"I live in {city}.", rule=Rule(name="city", value=city))
    return context.preferences.learn(proposal, Origin(summary="Told"))


def memory_of(context):
    memory = json.loads(export_memory(context))
    changed = [it for it in memory["preferences"] if not it["id"].startswith("default-") or len(it["history"]) > 1]
    return changed, memory["messages"], memory["answers"]


@pytest.fixture
def full():
    context = new_context()
    live_in(context, "Lyon")
    home = live_in(context, "Ghent")
    context.preferences.retire("default-events", Origin(summary="Deleted"))
    context.conversation.add("user", "The spare key is under the flowerpot.", "one")
    context.conversation.add("assistant", "Noted.", "one", {"memories": [home.id], "repeats": True})
    context.answers.keep("a1", "Which size of shirt do you take?", "Medium")
    return context


def test_an_export_restores_everything_and_a_second_import_adds_nothing(full):
    other, data = new_context(), export_memory(full)
    assert import_memory(other, data) == Imported(2, 2, 1, 0)
    assert import_memory(other, data) == import_memory(full, data) == Imported(0, 0, 0, 0)
    assert memory_of(other) == memory_of(full)
    assert "flowerpot" in other.conversation.search("where is the key?")[0].content
    assert other.answers.similar("What shirt size do you take?") == ["Medium"]


def test_of_two_preferences_on_one_subject_the_later_holds(full):
    older = export_memory(full)
    other = new_context()
    live_in(other, "Oslo")
    import_memory(other, older)
    import_memory(full, export_memory(other))
    for context in (full, other):
        import_memory(context, older)
        assert [p.text for p in context.preferences.current("dining")] == ["I live in Oslo."]
        assert context.preferences.typed(Tastes).city == "Oslo"


def test_a_plain_list_is_read_as_other_programs_write_it():
    messages = [
        {"Role": "Human", "Content": "Hello", "Timestamp": "2030-01-02 10:00", "id": 7},
        {"role": "system", "content": "Be brief."},
        {"role": "assistant", "content": None},
        {"role": "AI", "content": "Hi", "timestamp": 1893578400},
        {"role": "user", "content": "Yes", "timestamp": None},
        {"role": "user", "content": "Yes", "timestamp": ""},
    ]
    context, data = new_context(), json.dumps(messages, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert import_memory(context, data) == Imported(0, 4, 0, skipped=2)
    assert import_memory(context, data).messages == 0
    hello, hi, *_ = context.conversation.recent(9)
    assert (hello.role, hello.timestamp) == ("user", datetime(2030, 1, 2, 9, tzinfo=UTC))
    assert (hi.role, hi.timestamp) == ("assistant", datetime(2030, 1, 2, 10, tzinfo=UTC))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        ("[]".encode("utf-16"), "UTF-8"),
        (b" " * (MAX_BYTES + 1), "larger than 50 MB"),
        (b"[" + b"0," * MAX_ITEMS + b"0]", "at most 100,000"),
        ({"messages": []}, "not a memory file"),
        ({"format": "steward-memory", "version": 2}, "version 1"),
        ([MESSAGE, "hello"], "Message 2 is not an object"),
        ([MESSAGE, {"role": "user"}], "Message 2 .* content"),
        ([MESSAGE, MESSAGE | {"role": "pilot"}], "Message 2 .* role"),
        ([MESSAGE, MESSAGE | {"timestamp": "01/02/2030"}], "Message 2 .* 01/02/2030 in ISO 8601"),
        ([MESSAGE, MESSAGE | {"timestamp": "20300102"}], "Message 2 .* timestamp"),
        ([MESSAGE, MESSAGE | {"details": {"memories": 5}}], "Message 2 .*memories"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(data, cause):
    context = new_context()
    with pytest.raises(InputError, match=cause):
        import_memory(context, data if isinstance(data, bytes) else json.dumps(data).encode())
    assert memory_of(context) == ([], [], [])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


def test_a_file_with_any_field_damaged_is_refused_whole_or_leaves_usable_memory(full):
    exported = export_memory(full)

    @given(st.sampled_from(["preferences", "messages", "answers"]), st.integers(0, 20), VALUES)
    def check(part, field, value):
        memory, context = json.loads(exported), new_context()
        item = memory[part][-1]
        item[list(item)[field % len(item)]] = value
        with suppress(InputError):
            import_memory(context, json.dumps(memory).encode())
            assert context.conversation.search("spare key")
            assert context.preferences.relevant(["dining", "triage"], context.embed("home"))
            assert import_memory(context, export_memory(context)) == Imported(0, 0, 0, 0)
            return
        assert memory_of(context) == ([], [], [])

    check()


@given(
    st.lists(
        st.tuples(st.sampled_from(["user", "assistant"]), st.text('ab é"\n😀', min_size=1).filter(str.strip)),
        max_size=4,
    )
)
def test_any_conversation_survives_a_round_trip(said):
    first, second = new_context(), new_context()
    import_memory(first, json.dumps([{"role": role, "content": text} for role, text in said]).encode())
    import_memory(second, export_memory(first))
    assert [(entry.role, entry.content) for entry in second.conversation.recent(9)] == said
