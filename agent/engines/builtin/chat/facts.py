"""Which preferences a message adds, replaces or ends."""

import re
from typing import TYPE_CHECKING

from langchain_core.messages import AnyMessage

from agent.chat.turn import Facts, details_of
from agent.engines.builtin.chat.clauses import Clause, spell_out, split_clauses
from agent.engines.builtin.chat.orders import read_orders
from agent.engines.builtin.chat.statements import Fact, read_facts
from agent.engines.builtin.english import verbose
from agent.memory.preferences import MAX_TEXT, Preference, Proposal
from agent.memory.words import stems
from agent.models.embedder import unpack

if TYPE_CHECKING:
    from agent.context import Context

RELATED = 0.4  # the similarity from which a statement may be about the same thing as an older one
ASKS_TO_REPLACE = "Does that replace “{}”? Say yes, and I'll go by the new one."
CHANGE = verbose(r"\b(?:changed|moved|now|new)\b")
NEW_VALUE = verbose(r"\b(?:changed|moved)\sto\s\w | \b(?:is\snow|new\s.*\sis)\s.*\d")
MEANT = verbose(r"(?:\w+\W+){0,2}I\smeant?\W+(?P<value>.{1,60}?)(?:,?\snot\s.*)?[.!]*")
YES = verbose(r"(?:yes|yeah|yep|it\sdoes|correct)(?:,?\s(?:please|it\sdoes))?\W*")


def read_changes(context: "Context", history: list[AnyMessage]) -> tuple[Facts, str]:
    """The changes to preferences that the last message makes, and the rest of the message."""
    text = str(history[-1].text)
    if mended := _mended(context, history):
        return Facts(keep=[mended]), ""
    changes, rest, clauses = Facts(), [], list(split_clauses(text))
    for clause in clauses:
        orders = read_orders(context, clause)
        facts = [] if orders else [fact for fact in read_facts(clause, context.embed) if len(fact.text) <= MAX_TEXT]
        keep = orders + [_proposal(context, fact) for fact in facts if not fact.denied]
        retire = [p.id for fact in facts if fact.denied for p in context.preferences.current() if _says(p, fact)]
        if not (facts or orders) and (older := _plainly_changed(context, clause)):
            keep = [_in_place_of(older, clause.text)]
        changes.keep += keep
        changes.retire += retire
        if not (keep or retire):
            rest.append(clause.text)
    is_untouched = len(rest) == len(clauses) and not any(clause.to_remember for clause in clauses)
    return changes, text if is_untouched else " ".join(rest)


def proposals_from_facts(context: "Context", text: str) -> list[Proposal]:
    """The preferences in a text that holds nothing but facts, and otherwise none."""
    read = [read_facts(clause, context.embed) for clause in split_clauses(text)]
    facts = [fact for found in read for fact in found]
    is_whole = all(read) and not any(fact.denied or len(fact.text) > MAX_TEXT for fact in facts)
    return [_proposal(context, fact) for fact in facts] if is_whole else []


def without_kept_facts(context: "Context", text: str) -> str:
    """An old message without the facts that preferences took over, since those may have changed."""
    held = {revision.text.lower() for preference in context.preferences.table.all() for revision in preference.history}
    clauses = list(split_clauses(text))
    left = [
        clause.text
        for clause in clauses
        if held.isdisjoint([f"{clause.text}.".lower(), *(it.text.lower() for it in read_facts(clause, context.embed))])
    ]
    return text if len(left) == len(clauses) else ". ".join(left)


def perhaps_replaced(context: "Context", text: str) -> Preference | None:
    """The known fact that a statement is most like, if it is alike enough to ask the owner about."""
    if len(text) >= MAX_TEXT or not all(clause.stated for clause in split_clauses(text)):
        return None
    vector = context.embed(text)
    held = [p for p in context.preferences.current("background") if p.vector]
    nearest = max(held, key=lambda p: float(unpack(p.vector) @ vector), default=None)
    if not nearest or set(stems(text)) <= set(stems(nearest.text)):
        return None
    bar = RELATED if CHANGE.search(text) else 2 * RELATED
    return nearest if unpack(nearest.vector) @ vector >= bar else None


def _plainly_changed(context: "Context", clause: Clause) -> Preference | None:
    """The known fact that a clause plainly replaces.

    For example, "The gate code has changed to 9920" replaces "The gate code is 4471".
    """
    if not (clause.stated and len(clause.text) < MAX_TEXT and NEW_VALUE.search(clause.text)):
        return None
    about = _subject(clause.text)
    same = [p for p in context.preferences.current("background") if about and about == _subject(p.text)]
    return same[0] if len(same) == 1 else None


def _subject(text: str) -> set[str]:
    return set(stems(re.split(r" (?:is|are|has|have|was|changed|moved)\b", text, maxsplit=1)[0])) - {"new"}


def _mended(context: "Context", history: list[AnyMessage]) -> Proposal | None:
    """Read a correction of the last fact.

    It is a "yes" when Steward has asked whether a fact is replaced, or words such as "I meant 21".
    """
    if len(history) < 3:
        return None
    before, answer, text = str(history[-3].text), history[-2], spell_out(str(history[-1].text)[:200])
    if YES.fullmatch(text):
        asked = [p for p in context.preferences.current("background") if ASKS_TO_REPLACE.format(p.text) in answer.text]
        return _in_place_of(asked[0], before) if asked and len(before) < MAX_TEXT else None
    learned = [p for id in details_of(answer).get("learned", []) if (p := context.preferences.table.get(id))]
    meant = MEANT.fullmatch(text)
    if not meant or len(learned) != 1 or learned[0].retired or len(learned[0].text) > MAX_TEXT - 60:
        return None
    older, value = learned[0], meant["value"]
    # The new value takes the place of the one thing of its shape: the one number, or the one name.
    shape = r"\d+" if value.isdecimal() else r"(?<= )[A-Z]\w+(?: [A-Z]\w+)*" if value.istitle() else ""
    if not shape or len(re.findall(shape, older.text)) != 1:
        return None
    mended = re.sub(shape, lambda _: value, older.text)
    typed = proposals_from_facts(context, mended) if older.rule else [_in_place_of(older, mended)]
    return typed[0].model_copy(update={"replaces": older.id}) if typed else None


def _in_place_of(older: Preference, text: str) -> Proposal:
    text = text.strip().rstrip(".!")
    return Proposal(topic=older.topic, text=f"{text[:1].upper()}{text[1:]}.", replaces=older.id)


def _proposal(context: "Context", fact: Fact) -> Proposal:
    held = context.preferences.current(fact.topic) if fact.subject else []
    older = next((p.id for p in held if fact.subject in _subjects(context, p)), "")
    if not older and not fact.rule and (changed := _plainly_changed(context, Clause(fact.text))):
        older = changed.id
    return Proposal(topic=fact.topic, text=fact.text, rule=fact.rule, replaces=older)


def _says(preference: Preference, fact: Fact) -> bool:
    if preference.rule and fact.rule:
        return (preference.rule.name, preference.rule.value.lower()) == (fact.rule.name, fact.rule.value.lower())
    return preference.text.lower() == fact.text.lower()


def _subjects(context: "Context", preference: Preference) -> list[str]:
    clause = Clause(spell_out(preference.text).rstrip("."), to_remember=True)
    return [fact.subject for fact in read_facts(clause, context.embed)]
