"""Facts that the owner states become preferences. Only the owner's own words come here, on either engine."""

from dataclasses import dataclass, field
from typing import Protocol

from agent.chat.clauses import Clause, spell_out, split_clauses
from agent.chat.likeness import Embed
from agent.chat.orders import read_orders
from agent.chat.statements import Fact, read_facts
from agent.memory.conversation import ConversationLog
from agent.memory.preferences import MAX_TEXT, Origin, Preference, Preferences, Proposal
from agent.models.embedder import Vector
from agent.storage.records import new_id


class FactsContext(Protocol):
    @property
    def preferences(self) -> Preferences: ...
    @property
    def conversation(self) -> ConversationLog: ...
    def embed(self, text: str) -> Vector: ...


@dataclass
class Learned:
    changed: list[Preference] = field(default_factory=list)
    rest: str = ""  # what the message says or asks besides its facts


def learn_facts(context: FactsContext, text: str) -> Learned:
    """Keep the facts in a message. The lesson has the id of the message's log entry, if it is logged yet."""
    said = next((entry.id for entry in reversed(context.conversation.recent(4)) if entry.content == text), new_id())
    origin = Origin(summary="You said so in a conversation", lesson_id=said)
    changed, rest, clauses = {}, [], list(split_clauses(text))
    for clause in clauses:
        orders = read_orders(clause)
        facts = [] if orders else [fact for fact in read_facts(clause, context.embed) if len(fact.text) <= MAX_TEXT]
        kept = [context.preferences.learn(order, origin) for order in orders]
        kept += [_apply(context, fact, origin) for fact in facts]
        changed |= {preference.id: preference for preference in kept if preference}
        if not kept:
            rest.append(clause.text)
    is_untouched = len(rest) == len(clauses) and not any(clause.to_remember for clause in clauses)
    return Learned(list(changed.values()), text if is_untouched else " ".join(rest))


def proposals_from_facts(context: FactsContext, text: str) -> list[Proposal]:
    """The preferences in a text that holds nothing but facts, and otherwise none."""
    read = [read_facts(clause, context.embed) for clause in split_clauses(text)]
    facts = [fact for found in read for fact in found]
    is_whole = all(read) and not any(fact.denied or len(fact.text) > MAX_TEXT for fact in facts)
    return [_proposal(context, fact) for fact in facts] if is_whole else []


def without_kept_facts(context: FactsContext, text: str) -> str:
    """An old message without the facts that preferences took over, since those may have changed."""
    held = {revision.text for preference in context.preferences.table.all() for revision in preference.history}
    clauses = list(split_clauses(text))
    left = [c.text for c in clauses if not any(fact.text in held for fact in read_facts(c, context.embed))]
    return text if len(left) == len(clauses) else ". ".join(left)


def _apply(context: FactsContext, fact: Fact, origin: Origin) -> Preference | None:
    if not fact.denied:
        return context.preferences.learn(_proposal(context, fact), origin)
    denied = next((p for p in context.preferences.current(fact.topic) if _says(p, fact)), None)
    return context.preferences.retire(denied.id, origin) if denied else None


def _proposal(context: FactsContext, fact: Fact) -> Proposal:
    held = context.preferences.current(fact.topic) if fact.subject else []
    older = next((p.id for p in held if fact.subject in _subjects(p, context.embed)), "")
    return Proposal(topic=fact.topic, text=fact.text, rule=fact.rule, replaces=older)


def _says(preference: Preference, fact: Fact) -> bool:
    if preference.rule and fact.rule:
        return (preference.rule.name, preference.rule.value.lower()) == (fact.rule.name, fact.rule.value.lower())
    return preference.text.lower() == fact.text.lower()


def _subjects(preference: Preference, embed: Embed) -> list[str]:
    clause = Clause(spell_out(preference.text).rstrip("."), to_remember=True)
    return [fact.subject for fact in read_facts(clause, embed)]
