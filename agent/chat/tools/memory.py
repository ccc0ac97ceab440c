"""Tools that read the conversation log and the preferences."""

from datetime import datetime
from typing import get_args

from agent.chat.turn import Call, Memory, ToolResult, Turn
from agent.memory.conversation import Entry
from agent.memory.preferences import Preference
from agent.memory.rules import Topic
from agent.memory.words import stems
from agent.models.embedder import unpack
from agent.notes import note
from agent.search.index import MATCH

MAX_QUOTE = 1000
MAX_PREFERENCES = 20
NOTHING = "I don't remember anything about that."


def search_memory(turn: Turn, call: Call) -> ToolResult:
    """Search all that the owner has said or been told, in any conversation. `query` is what to look for."""
    context, query = turn.context, call.query or turn.text
    vector, words = context.embed(query), set(stems(query))

    def closeness(text: str, packed: str) -> float:
        has_every_word = bool(words) and words <= set(stems(text))
        return float((unpack(packed) if packed else context.embed(text)) @ vector) + MATCH * has_every_word

    def fact_closeness(fact: Preference) -> float:
        """A question may resemble only the older wording, as "Where do I work?" does not resemble "I joined Acme"."""
        older = {revision.text for revision in fact.history[-3:]} - {fact.text}
        return max([closeness(fact.text, fact.vector), *(closeness(text, "") for text in older)])

    held = {p.id: (fact_closeness(p), p) for p in context.preferences.current("background", "dining")}
    facts = sorted((pair for pair in held.values() if pair[0] >= MATCH), key=lambda pair: -pair[0])
    facts = facts[: (call.limit + 1) // 2]
    entries = context.conversation.search(query, 3 * call.limit, lambda entry: _is_evidence(entry, turn))
    entries.sort(key=lambda entry: entry.content.endswith("?"))  # a question seldom holds the answer

    place = {entry.id: number for number, entry in enumerate(context.conversation.table.all())}
    histories = [preference.history for preference in context.preferences.table.all()]
    outdated = {revision.origin.lesson_id for history in histories for revision in history[:-1]}
    found: list[tuple[datetime, int, Memory]] = []
    for near, fact in facts:
        last = fact.history[-1]
        memory = Memory(id=fact.id, text=fact.text, source=f"{_when(turn, last.at)} you told me:", closeness=near)
        found.append((last.at, place.get(last.origin.lesson_id, -1), memory))
    for entry in entries[: call.limit - len(facts)]:
        memory = quote(turn, entry, closeness(entry.content, entry.vector))
        memory.is_outdated = entry.id in outdated
        found.append((entry.timestamp, place.get(entry.id, -1), memory))
    newest_first = sorted(found, key=lambda item: item[:2], reverse=True)  # a later word may correct an earlier one
    return _listed([memory for *_, memory in newest_first], NOTHING)


def get_recent_messages(turn: Turn, call: Call) -> ToolResult:
    """The latest `limit` messages before this one, across conversations. Give days to get only those days' messages."""
    log, zone = turn.context.conversation, turn.context.settings.zone
    entries = log.recent(len(log.table))
    if entries and entries[-1].content == turn.text:
        entries.pop()
    if days := {day for choice in call.times for day in choice.days}:
        entries = [entry for entry in entries if entry.timestamp.astimezone(zone).date() in days]
    return _listed([quote(turn, entry) for entry in entries[-call.limit :]], "I have no earlier messages to show.")


def get_past_picks(turn: Turn, call: Call) -> ToolResult:
    """The last `limit` restaurants that were recommended, in any conversation, newest first."""
    picks = [entry for entry in reversed(turn.context.conversation.table.all()) if _has_pick(entry)]
    return _listed([quote(turn, entry) for entry in picks[: call.limit]], "I have not recommended a restaurant yet.")


def get_preferences(turn: Turn, call: Call) -> ToolResult:
    """What is known about the owner. `query` is empty, or one of: background, dining, calendar, response, triage."""
    topics: list[Topic] = [topic for topic in get_args(Topic) if topic in call.query.lower()]
    held = [p for p in turn.context.preferences.current(*topics) if topics or not p.is_default]
    held.sort(key=lambda p: p.topic in ("background", "dining"))  # last, so that these survive the cut
    found = [Memory(id=p.id, text=p.text) for p in reversed(held[-MAX_PREFERENCES:])]
    result = _listed(found, "I haven't learned anything about that yet. Tell me something, such as “I live in Lyon”.")
    if len(held) > len(found):
        result.text += f"\nThe Memory page has {len(held) - len(found)} more."
    return result


def quote(turn: Turn, entry: Entry, closeness: float = 1) -> Memory:
    text = entry.content.partition("\n\n")[0] if _has_pick(entry) else entry.content  # a pick without its footnotes
    text = " ".join(text[:MAX_QUOTE].split()) + " …" * (len(text) > MAX_QUOTE)
    source = f"{_when(turn, entry.timestamp)} {'you' if entry.role == 'user' else 'I'} said:"
    return Memory(id=entry.id, text=text, source=source, closeness=closeness)


def _is_evidence(entry: Entry, turn: Turn) -> bool:
    """Whether an entry may be cited.

    The current question may not, nor an answer that only repeated another source, which may have changed since.
    """
    if entry.role == "user":
        return entry.content != turn.text
    return _has_pick(entry) if "recommendation" in entry.details else not entry.details.get("repeats")


def _has_pick(entry: Entry) -> bool:
    return bool(entry.details.get("recommendation", {}).get("places"))


def _when(turn: Turn, moment: datetime) -> str:
    day = moment.astimezone(turn.context.settings.zone)
    is_today = day.date() == turn.context.now().astimezone(day.tzinfo).date()
    return f"Today at {day:%H:%M}" if is_today else f"On {day.day} {day:%B %Y}"


def _listed(memories: list[Memory], otherwise: str) -> ToolResult:
    text = "\n".join(f"• {memory}" for memory in memories)
    if text:
        note("memory read", text)
    return ToolResult(text=text or otherwise, memories=memories, is_empty=not memories)
