"""What every store must do: memory, SQLite and PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

from agent.errors import InputError
from agent.storage.records import Record, new_id
from agent.storage.workspace import copy_storage, save_as_workspace

THREAD = {"configurable": {"thread_id": "one"}}


class Row(Record):
    value: Any = 0


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def views(request, new_workspace, opened):
    """Gives a view of one store each time, as another process would have. Memory has only the one."""
    workspace = new_workspace(request.param)
    memory = opened("")
    return lambda: opened(workspace) if workspace else memory


def approval_graph(storage, steps):
    """A subgraph that writes a draft, then waits for an answer."""

    def draft(_):
        steps.append("draft")
        return {"messages": [("ai", "Grüße")]}

    def review(state):
        return {"messages": [("human", interrupt(state["messages"][-1].content))]}

    inner = StateGraph(MessagesState).add_sequence([draft, review]).add_edge(START, "draft").compile()
    return StateGraph(MessagesState).add_node("mail", inner).add_edge(START, "mail").compile(storage.saver)


def test_tables_agree_with_a_dict(views):
    storages = views(), views(), views()
    values = st.none() | st.integers(0, 9) | st.text(st.characters(exclude_characters="\0", codec="utf-8"))

    @settings(max_examples=15, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["a", "A", "%", "é'", "a.b"]), values), max_size=25))
    def check(writes):
        name, expected = new_id(), {}
        tables = [storage.table(name, Row) for storage in storages]
        for writer, id, value in writes:
            if value is None:
                tables[writer].delete(id)
                expected.pop(id, None)
            else:
                expected[id] = tables[writer].put(Row(id=id, value=value))
        assert [table.all() for table in tables] == [list(expected.values())] * 3

    check()


class Letter(Record):
    state: str | None = "new"
    urgent: bool = False
    tags: list[str] = []


def test_queries_agree_with_a_filter_over_a_dict(views):
    storages = views(), views()
    words = st.sampled_from(["new", "1", "é'\"%s", "".join(map(str, range(3000)))])
    letters = st.builds(Letter, id=st.sampled_from("abcde"), state=words, urgent=st.booleans(), tags=st.lists(words))

    @settings(max_examples=10, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(letters | st.sampled_from("abcde"), min_size=6, max_size=15), st.sets(words, max_size=2))
    def check(writes, wanted):
        name, expected = new_id(), {}
        writer, reader = (storage.table(name, Letter) for storage in storages)
        for turn, write in enumerate(writes):
            if isinstance(write, str):
                writer.delete_all([write])
                expected.pop(write, None)
            else:
                expected[write.id] = writer.put(write)
            if turn < 2:  # so that the indexes are made over records that exist
                continue
            held = list(expected.values())
            assert reader.where(state=wanted) == [it for it in held if it.state in wanted]
            assert list(reader.scan(tags=wanted)) == [it for it in held if wanted & set(it.tags)]
            assert reader.count(urgent=True, state="new") == sum(it.urgent and it.state == "new" for it in held)
            assert reader.latest(2, skip=1) == held[::-1][1:3]
            assert reader.get_all("ea") == [expected[id] for id in "ea" if id in expected]

    check()


def test_a_record_from_before_a_field_existed_is_found_by_its_default(views):
    storage = views()
    storage.store.put(("steward", "letters"), "old", {"id": "old", "_position": 0})
    table = storage.table("letters", Letter)
    assert (table.ids(state="new", urgent=False), table.ids(urgent=True), table.get("\0")) == (["old"], [], None)


def test_a_query_reads_only_what_it_finds(workspace, opened):
    opened(workspace).table("letters", Letter).put_all([Letter(id="wanted", urgent=True), Letter(id="other")])
    storage = opened(workspace)
    storage.store.put(("steward", "letters"), "other", {"tags": 7, "_position": 1})  # reading this would fail
    table = storage.table("letters", Letter)
    table.update("wanted", state="seen")
    assert ([it.state for it in table.where(urgent=True)], len(table)) == (["seen"], 2)


def test_a_large_batch_comes_back_whole_and_in_order(views):
    rows = [Row(id=str(-n)) for n in range(2500)]
    views().table("rows", Row).put_all(rows)
    assert views().table("rows", Row).all() == rows


def test_a_table_is_not_mixed_with_one_whose_name_starts_the_same(views):
    views().table("mails", Row).put(Row(id="other"))
    views().table("mail", Row).put(Row(id="mine"))
    assert [row.id for row in views().table("mail", Row).all()] == ["mine"]


def test_text_that_a_database_cannot_keep_is_cleaned(views):
    views().table("rows", Row).put(Row(id="a", value={"k\0": ["a\0b\ud800"]}))
    assert views().table("rows", Row).get("a").value == {"k": ["ab?"]}


def test_a_locked_read_and_write_loses_nothing(views):
    tables = [views().table("rows", Row) for _ in range(3)]
    tables[0].put(Row(id="n"))

    def add_one(turn):
        with (table := tables[turn % 3]).locked():
            table.update("n", value=table.get("n").value + 1)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add_one, range(90)))
    assert tables[0].get("n").value == 90


def test_a_thread_with_one_table_locked_can_read_another(views):
    storage, both_locked = views(), threading.Barrier(2, timeout=30)

    def read_across(names):
        with storage.table(names[0], Row).locked():
            both_locked.wait()
            return storage.table(names[1], Row).all()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(read_across, ["ab", "ba"], timeout=30)) == [[], []]


def test_any_number_of_locks_can_be_held_at_once(views):
    one, two = views(), views()
    with ExitStack() as held:
        for n in range(60):
            held.enter_context(one.lock(f"mail/{n}"))
            held.enter_context(one.lock(f"mail/{n}"))
            held.enter_context(two.lock(f"other/{n}"))
        one.table("rows", Row).put(Row())
    assert len(two.table("rows", Row)) == 1


def test_an_interrupt_in_a_subgraph_is_resumed_from_another_view(views):
    steps = []
    [waiting] = approval_graph(views(), steps).invoke({"messages": []}, THREAD)["__interrupt__"]
    final = approval_graph(views(), steps).invoke(Command(resume={waiting.id: "yes"}), THREAD)
    assert ([message.content for message in final["messages"]], steps) == (["Grüße", "yes"], ["draft"])


@pytest.mark.parametrize("kind", ["memory", "sqlite", "postgres"])
def test_a_copy_has_the_records_the_history_and_the_waiting_interrupt(views, kind, new_workspace, opened):
    source, target, steps = views(), opened(new_workspace(kind)), []
    rows = [source.table("rows", Row).put(Row(id=id)) for id in "cab"]
    [waiting] = approval_graph(source, steps).invoke({"messages": []}, THREAD)["__interrupt__"]
    copy_storage(source, target)
    original, copy = approval_graph(source, steps), approval_graph(target, steps)
    assert target.table("rows", Row).all() == rows
    assert list(copy.get_state_history(THREAD)) == list(original.get_state_history(THREAD))
    assert copy.get_state(THREAD).interrupts == (waiting,)
    final = copy.invoke(Command(resume={waiting.id: "yes"}), THREAD)
    assert ([message.content for message in final["messages"]], steps) == (["Grüße", "yes"], ["draft"])


def test_saving_refuses_a_workspace_in_use(workspace, opened):
    first, second = opened(""), opened("")
    mine = first.table("rows", Row).put(Row())
    second.table("rows", Row).put(Row())
    save_as_workspace(first, workspace)
    with pytest.raises(InputError, match="already in use"):
        save_as_workspace(second, workspace)
    assert opened(workspace).table("rows", Row).all() == [mine]


def test_a_save_that_was_cut_off_is_not_taken_for_a_whole_one(workspace, opened, monkeypatch):
    source = opened("")
    monkeypatch.setattr(source.saver, "list", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        save_as_workspace(source, workspace)
    with pytest.raises(InputError, match="has not finished"):
        opened(workspace)
