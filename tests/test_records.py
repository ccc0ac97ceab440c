from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from agent.storage import Storage
from agent.storage.records import Record


class Count(Record):
    value: int = 0


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from("abcde"), st.none() | st.integers(0, 9)), max_size=90))
def test_two_views_of_one_store_agree_with_a_dict(writes):
    first = Storage()
    tables = [storage.table("counts", Count) for storage in (first, Storage(store=first.store))]
    expected = {}
    for writer, id, value in writes:
        if value is None:
            tables[writer].delete(id)
            expected.pop(id, None)
        else:
            expected[id] = tables[writer].put(Count(id=id, value=value))
    late = Storage(store=first.store).table("counts", Count)
    assert [table.all() for table in (*tables, late)] == [list(expected.values())] * 3


def test_a_locked_read_and_write_loses_nothing():
    table = Storage().table("counts", Count)
    table.put(Count(id="n"))

    def add_one(_):
        with table.locked():
            table.update("n", value=table.get("n").value + 1)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_one, range(400)))
    assert table.get("n").value == 400


def test_changes_are_listed_while_they_are_recent():
    table = Storage().table("counts", Count)
    table.put_all([Count(id=str(n)) for n in range(100)])
    assert table.changes_since(98) == (100, ["98", "99"])
    assert table.changes_since(100) == (100, [])
    assert table.changes_since(0) == (100, None)
