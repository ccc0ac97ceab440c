"""Finds every copy of a fact: the messages that stated it, and the preference that was learned from them."""

import re

from agent.memory.conversation import ConversationLog, Entry
from agent.memory.preferences import Preference, Revision
from agent.memory.words import WORD


def taught_by(entry: Entry, preference: Preference) -> list[Revision]:
    """The revisions of a preference that say what this message said."""
    texts = {it.text for it in preference.history if _states(entry, it)}
    return [revision for revision in preference.history if revision.text in texts]


def entries_holding(conversation: ConversationLog, revisions: list[Revision]) -> list[str]:
    """The messages that stated or repeated these revisions, and the restaurant answers that cite them."""
    return [e.id for e in conversation.table.all() if any(_states(e, it) or _cites(e, it) for it in revisions)]


def copies_of(conversation: ConversationLog, entry: Entry) -> list[str]:
    """The owner's other messages with the same words. Short ones, such as "yes" or "thanks", are left out."""
    said = _words(entry.content)
    is_a_sentence = entry.role == "user" and len(said.split()) > 2
    return [
        it.id for it in conversation.table.all() if is_a_sentence and it.role == "user" and _words(it.content) == said
    ]


def _states(entry: Entry, revision: Revision) -> bool:
    if entry.id == revision.origin.lesson_id or revision.text in entry.details.get("restates", ()):
        return True
    # An imported message taught nothing, and so is known only by its words.
    said = _words(revision.text)
    return entry.role == "user" and len(said.split()) > 2 and said in _words(entry.content)


def _cites(entry: Entry, revision: Revision) -> bool:
    """Whether a restaurant answer used this revision. Such an answer records the memory's words, and not its id."""
    used = str(entry.details.get("recommendation", {}).get("memory_used") or "").casefold()
    value = revision.rule.value.casefold() if revision.rule else ""
    return bool(used and value and re.search(rf"\b{re.escape(value)}\b", used))


def _words(text: str) -> str:
    return f" {' '.join(WORD.findall(text.casefold()))} "
