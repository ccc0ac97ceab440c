"""Memory search against `InMemoryStore.search`, and how it grows.

Embedding 100,000 texts would take a quarter of an hour and is not what is measured, so the entries repeat 400 real
vectors. Each entry has its own text and id. Every query is embedded for real, on both sides.
"""

import statistics
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import product

from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

from agent.memory.conversation import ConversationLog, Entry
from agent.models.embedder import DIMENSIONS, Vector, load_embedder, pack
from agent.storage import Storage
from agent.storage.records import EVERYTHING
from benchmarks.measuring import Row, at_least, at_most, new_assistant, seconds

PEOPLE = ("Dana", "my sister", "the landlord", "Ken from finance", "our neighbour")
DEEDS = ("asked about", "paid for", "forgot", "wants to discuss", "complained about", "found", "moved", "photographed")
THINGS = ("the spare key", "the budget", "a flight to Oslo", "the piano", "the dentist's bill")
WHEN = ("last week.", "this morning, didn't they?")
TEXTS = [" ".join(words) for words in product(PEOPLE, DEEDS, THINGS, WHEN)]
QUERIES = ("where is the spare key?", "what did Dana say about money?", "trip to Norway", "who plays music?", "zebra")
NOW = datetime(2030, 1, 1, tzinfo=UTC)


def measure() -> list[Row]:
    embed = load_embedder().embed
    vectors = [embed(text) for text in TEXTS]
    store = _store(10_000, vectors)
    theirs = _median(lambda query: store.search(("log",), query=query, limit=10))

    small = _log(10_000, vectors)
    build = seconds(small.search, "first", 10)
    ours = _median(lambda query: small.search(query, 10))
    adding = _median(lambda query: (small.add("user", f"Something new on {query}"), small.search(query, 10)))
    large = _log(100_000, vectors)
    large.search("first", 10)
    growth = _median(lambda query: large.search(query, 10)) / ours
    return [
        at_least("Memory search, speed against InMemoryStore at 10,000 entries", theirs / ours, 10, digits=0),
        at_most("Memory search, 100,000 entries against 10,000", growth, 10, digits=1),
        at_most("Adding an entry and searching, against building the index", adding / build, 0.2),
        at_most("Storage after 2,000 chat turns against 1,000", _storage_growth(), 2.1),
    ]


def _storage_growth() -> float:
    """Everything in the store, traces included, and any checkpoints."""
    sizes = []
    with new_assistant() as assistant:
        storage = assistant.context.storage
        for _ in range(2):
            for number in range(1000):
                assistant.chat(f"I noted item {number} today." if number % 10 else "What did I say about item 7?")
            held = [item.value for item in storage.store.search(("steward",), limit=EVERYTHING)]
            sizes.append(len(repr(held)) + len(repr([saved.checkpoint for saved in storage.saver.list(None)])))
    return sizes[1] / sizes[0]


def _log(size: int, vectors: list[Vector]) -> ConversationLog:
    log, packed = ConversationLog(Storage(), load_embedder().embed, lambda: NOW), [pack(vector) for vector in vectors]
    log.table.put_all(
        [
            Entry(
                role="user",
                content=_text(n),
                timestamp=NOW,
                conversation_id=str(n // 20),
                vector=packed[n % len(TEXTS)],
            )
            for n in range(size)
        ]
    )
    return log


def _store(size: int, vectors: list[Vector]) -> InMemoryStore:
    known = {_text(n): vectors[n % len(TEXTS)] for n in range(size)}

    def embed_all(texts: list[str]) -> list[list[float]]:
        return [(known[text] if text in known else load_embedder().embed(text)).tolist() for text in texts]

    store = InMemoryStore(index={"dims": DIMENSIONS, "embed": embed_all, "fields": ["content"]})
    store.batch([PutOp(("log",), str(n), {"content": _text(n)}) for n in range(size)])
    return store


def _text(number: int) -> str:
    return f"{TEXTS[number % len(TEXTS)]} Note {number}."


def _median(search: Callable[[str], object]) -> float:
    return statistics.median(seconds(search, query) for query in QUERIES * 3)
