"""Tools that read the conversation log and the preferences."""

import re
from datetime import timedelta
from textwrap import shorten
from typing import get_args

from agent.chat.clauses import is_question
from agent.chat.facts import without_kept_facts
from agent.chat.turn import Call, Finding, Memory, Turn
from agent.memory.conversation import Entry
from agent.memory.rules import Topic
from agent.memory.search import MATCH
from agent.memory.words import stems
from agent.models.embedder import unpack
from agent.runtime.notes import note

MAX_QUOTE = 400
MAX_PREFERENCES = 20
NOTHING = "I don't remember anything about that."
COURTESIES = set(stems("hi hello hey good morning evening night thanks ok okay bye steward"))
ALSO_TELLS = re.compile(r"[.!]\s")
ABOUT_ADVICE = re.compile(r"\byou (?:had )?(?:recommend|suggest)(?:ed)?\W*$", re.IGNORECASE)
ABOUT_QUESTIONS = re.compile(r"\b(?:ask|question|talk|discuss)", re.IGNORECASE)


def search_memory(turn: Turn, call: Call) -> Finding:
    """Search all that the owner has said or been told, in any conversation. `query` is what to look for."""
    context, query = turn.context, call.query or turn.text
    vector, words = context.embed(query), set(stems(query))

    def closeness(text: str, packed: str) -> float:
        has_every_word = bool(words) and words <= set(stems(text))
        return float((unpack(packed) if packed else context.embed(text)) @ vector) + MATCH * has_every_word

    facts = [
        Memory(id=p.id, text=f"You told me: “{p.text}”", closeness=near)
        for p in context.preferences.current("background", "dining")
        if (near := closeness(p.text, p.vector)) >= MATCH
    ]
    found = sorted(facts, key=lambda memory: -memory.closeness)[: (call.limit + 1) // 2]
    for entry in context.conversation.search(query, call.limit + len(found), lambda it: _is_evidence(it, turn)):
        text = without_kept_facts(context, entry.content) if entry.role == "user" else _pick(entry) or entry.content
        if text == entry.content or (text and not is_question(text)):
            near = closeness(text, entry.vector if text == entry.content else "")
            found.append(Memory(id=entry.id, text=_quote(turn, entry, text), closeness=near))
    if ABOUT_ADVICE.search(turn.text):
        # A recommendation names a place and its food, and so is like no question about it.
        advice = [it for it in context.conversation.recent(200) if _pick(it)]
        found = [Memory(id=it.id, text=_quote(turn, it, _pick(it))) for it in advice[-1:]] or found
    return _listed(found[: call.limit], NOTHING)


def get_recent_messages(turn: Turn, call: Call) -> Finding:
    """The latest `limit` messages before this one, across conversations. `query` may be "yesterday"."""
    log, zone = turn.context.conversation, turn.context.settings.zone
    entries = log.recent(len(log.table))
    if entries and entries[-1].content == turn.text:
        entries.pop()
    if "yesterday" in call.query.lower():
        day = turn.context.now().astimezone(zone).date() - timedelta(1)
        entries = [entry for entry in entries if entry.timestamp.astimezone(zone).date() == day]
    found = [Memory(id=entry.id, text=_quote(turn, entry, entry.content)) for entry in entries[-call.limit :]]
    return _listed(found, "I have no earlier messages to show.")


def get_preferences(turn: Turn, call: Call) -> Finding:
    """What is known about the owner. `query` is empty, or one of: background, dining, calendar, response, triage."""
    topics: list[Topic] = [topic for topic in get_args(Topic) if topic in call.query.lower()]
    held = [p for p in turn.context.preferences.current(*topics) if topics or not p.is_default]
    held.sort(key=lambda p: p.topic in ("background", "dining"))  # last, so that these survive the cut
    found = [Memory(id=p.id, text=f"“{p.text}”") for p in reversed(held[-MAX_PREFERENCES:])]
    finding = _listed(found, "I haven't learned anything about that yet. Tell me something, such as “I live in Lyon”.")
    if len(held) > len(found):
        finding.text += f"\nThe Memory page has {len(held) - len(found)} more."
    return finding


def _is_evidence(entry: Entry, turn: Turn) -> bool:
    """Never the question being asked, nor an answer that only repeated something which may since have changed."""
    if entry.role == "assistant":
        return bool(_pick(entry)) if "recommendation" in entry.details else not entry.details.get("repeats")
    if set(stems(entry.content)) <= COURTESIES:
        return False
    only_asks = is_question(entry.content) and not ALSO_TELLS.search(entry.content)
    return entry.content != turn.text and (not only_asks or bool(ABOUT_QUESTIONS.search(turn.text)))


def _pick(entry: Entry) -> str:
    """A restaurant answer without its footnotes, if it found a place."""
    return entry.content.partition("\n\n")[0] if entry.details.get("recommendation", {}).get("places") else ""


def _quote(turn: Turn, entry: Entry, text: str) -> str:
    day = entry.timestamp.astimezone(turn.context.settings.zone)
    is_today = day.date() == turn.context.now().astimezone(day.tzinfo).date()
    when = f"Today at {day:%H:%M}" if is_today else f"On {day.day} {day:%B %Y}"
    return f"{when} {'you' if entry.role == 'user' else 'I'} said: “{shorten(text, MAX_QUOTE, placeholder=' …')}”"


def _listed(memories: list[Memory], otherwise: str) -> Finding:
    text = "\n".join(f"• {memory.text}" for memory in memories)
    if text:
        note("memory read", text)
    return Finding(text=text or otherwise, memories=memories)
