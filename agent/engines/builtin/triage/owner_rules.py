"""Which of the owner's rules and corrections decides a mail."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.engines import Verdict
from agent.engines.builtin.triage.kinds import KINDS
from agent.engines.builtin.triage.likeness import follows, profile
from agent.engines.builtin.triage.written_rules import Facts, WrittenRule, read_rules, terms
from agent.mail.message import Email
from agent.mail.triage.corrections import oldest_first
from agent.mail.triage.sorting import excerpt
from agent.memory.defaults import DEFAULTS
from agent.memory.preferences import Preference
from agent.memory.rules import Sorting, combine
from agent.models.embedder import Vector

# How closely a preference names a mail. The closest decides, and among equals the latest.
ANYONE, DOMAIN, SENDER = range(3)


class Match(NamedTuple):
    closeness: int
    verdict: Verdict
    is_floor: bool = False


def find_matches(
    held: Sequence[Preference], email: Email, vector: Vector, kind: str = "", needs_answer: bool = False
) -> list[Match]:
    """The preferences that cover the mail, the strongest last."""
    own = oldest_first(p for p in held if not p.is_default)
    return sorted(_matches(own, email, vector, kind, needs_answer), key=lambda match: match.closeness)


def overrule(usual: Verdict, matches: Sequence[Match]) -> Verdict:
    verdict = usual
    for match in matches:
        if not match.is_floor:
            verdict = match.verdict
    floors = [match.verdict for match in matches if match.is_floor]
    if floors and verdict.classification == "ignore":
        return usual if usual.classification == "respond" else floors[-1]
    return verdict


def is_withdrawn(kind: str, held: Sequence[Preference]) -> bool:
    """Whether the owner deleted the default for this kind of mail, or took the kind out of it."""
    default = next((p for p in held if p.id == f"default-{KINDS[kind].classification}"), None)
    return not default or not (default.is_default or terms(KINDS[kind].names.split(",")[0]) <= terms(default.text))


def _matches(own: list[Preference], email: Email, vector: Vector, kind: str, needs_answer: bool) -> Iterator[Match]:
    sender = email.sender
    mail_profile = profile(vector) if any(p.example for p in own) else vector
    facts = Facts.of(email, kind) if any(not p.example for p in own) else None
    for p in own:
        if p.example:
            if p.rule and follows(p, sender, mail_profile, needs_answer):
                verdict = Verdict(
                    classification=combine(Sorting, [p.rule]).classification or "notify",
                    reason=f"You corrected a mail like this: {p.text}",
                )
                yield Match(SENDER if sender and p.scope == sender else ANYONE, verdict)
        elif facts:
            yield from (_by_rule(p, rule, sender, needs_answer) for rule in _written(p) if rule.covers(facts))


def _by_rule(preference: Preference, rule: WrittenRule, sender: str, needs_answer: bool) -> Match:
    verdict = Verdict(classification=rule.classification, reason=f"Your rule: {excerpt(preference.text, 200)}")
    # A word in passing is too little to bury a question: "ignore webinars" must not hide "Can you host ours?"
    if needs_answer and rule.classification == "ignore" and not rule.condition.names_sender:
        verdict = Verdict(classification="notify", reason=f"{verdict.reason} Shown, as it seems to need an answer.")
    return Match(_closeness(rule, sender), verdict, rule.is_floor)


def _closeness(rule: WrittenRule, sender: str) -> int:
    if rule.condition.names or sender in rule.condition.addresses:
        return SENDER
    return DOMAIN if rule.condition.addresses else ANYONE


def _written(preference: Preference) -> Iterator[WrittenRule]:
    """The preference's rules. Of an edited default, only what the owner added: the classifier does the rest."""
    default = DEFAULTS.get(preference.id.removeprefix("default-"))
    original = next(iter(read_rules(default[1])), None) if default else None
    for rule in read_rules(preference.text):
        if original and original.classification == rule.classification:
            known = {*original.condition.topics, *original.condition.names}
            added = tuple(t for t in (*rule.condition.topics, *rule.condition.names) if t not in known)
            yield rule._replace(condition=rule.condition._replace(names=(), topics=added))
        else:
            yield rule
