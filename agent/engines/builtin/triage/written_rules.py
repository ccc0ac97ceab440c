"""Triage rules that the owner types in plain words, such as "ignore everything from shop.example"."""

import re
from functools import lru_cache
from typing import NamedTuple

from agent.engines.builtin.triage.kinds import KINDS
from agent.engines.builtin.triage.sentences import words_of
from agent.errors import InputError
from agent.mail.message import Email
from agent.memory.preferences import MAX_TEXT, Proposal
from agent.memory.rules import Classification, Rule
from agent.memory.words import stems

NOT = r"(?:never|not|don't|doesn't|stop|no\ longer|no\ need\ to)\ (?:\w+\ ){0,2}?"
HIDE = r"(?:ignor(?:e|ed|ing)|skip|mute|hide|hidden|bury|archive|block|discard|delete)"
TELL = r"(?:tell(?:ing)?|notify(?:ing)?|notified|show(?:ing)?|(?:alert|bother|warn|ping)\ me|flag|see|hear|know|care)"
ANSWER = r"(?:reply(?:ing)?|replies|respond(?:ing)?|response|answer(?:ed|ing)?|draft(?:s|ing)?)"

# The first that is found decides. "keep" means anything but ignore.
INTENTS = [
    (intent, re.compile(rf"\b(?:{pattern})\b", re.X))
    for intent, pattern in [
        ("keep", rf"{NOT}(?:{HIDE}|miss|spam|junk)"),
        ("ignore", rf"{NOT}(?:{TELL}|interested|important)"),
        ("notify", rf"{NOT}{ANSWER} | no\ {ANSWER}"),
        ("ignore", rf"{HIDE} | (?:is|are|as)\ (?:spam|junk|noise)"),
        ("respond", ANSWER),
        ("notify", rf"{TELL} | (?:is|are|as)\ fyi"),
        ("keep", r"(?:is|are)\ (?:\w+\ )?important"),
    ]
]
ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]*@)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b")
NEXT_CLAUSE = re.compile(rf"[.;]\  | \b(?:but|and)\ (?=(?:always\ |never\ )?(?:{HIDE}|tell|notify|show)\b)", re.X)
EXCEPTION = re.compile(r"\b(?:unless|except(?: for)?|but not|apart from|other than)\b")
SENDER_PART = re.compile(r"\b(?:from|sent by)\b(.*?)(?=\b(?:about|on|regarding|with|that|if|when|mentioning)\b|$)")
ALTERNATIVES = re.compile(r",|;|\band\b|\bor\b")
FILLER_WORDS = """a about all always am an any anybody anyone anything are as at be but by can comes contain containing
contains do e email emails ever every everyone everything for from future get gets i i'm if in is it it's its just let
like mail mails mark me mention mentioning mentions message messages must my need needs notifications now of on only
please regarding related require requires says sends sent should subject that the them these they thing things threads
to treat want when whenever where which with word write writes"""
FILLER = frozenset(FILLER_WORDS.split())

Terms = frozenset[str]


class Condition(NamedTuple):
    """One of the senders and one of the topics must match, where any are given."""

    addresses: tuple[str, ...]  # whole addresses, or "@domain"
    names: tuple[Terms, ...]
    topics: tuple[Terms, ...]

    @property
    def names_sender(self) -> bool:
        return bool(self.addresses or self.names)

    def holds(self, mail: "Facts") -> bool:
        domain = "." + mail.sender.partition("@")[2]
        by_address = any(a == mail.sender or (a[0] == "@" and domain.endswith(f".{a[1:]}")) for a in self.addresses)
        by_sender = by_address or any(name <= mail.author for name in self.names)
        by_topic = any(
            mail.kind in KINDS_CALLED.get(topic, ()) or topic <= mail.words or topic <= mail.author
            for topic in self.topics
        )
        return any(self) and (by_sender or not self.names_sender) and (by_topic or not self.topics)


class WrittenRule(NamedTuple):
    classification: Classification
    is_floor: bool  # "never ignore ...": it lifts ignored mail and leaves the rest
    condition: Condition
    exception: Condition

    def covers(self, mail: "Facts") -> bool:
        return self.condition.holds(mail) and not self.exception.holds(mail)


class Facts(NamedTuple):
    """A mail as rules see it."""

    sender: str
    author: Terms
    words: Terms
    kind: str

    @classmethod
    def of(cls, email: Email, kind: str = "") -> "Facts":
        return cls(email.sender, terms(email.author[:300]), terms(f"{email.subject} {email.new_text}"[:3000]), kind)


def terms(text: str) -> Terms:
    """The stems of the words that carry meaning."""
    return frozenset(stems(" ".join(set(words_of(text)) - FILLER)))


KINDS_CALLED: dict[Terms, set[str]] = {}
for _id, _kind in KINDS.items():
    for _name in _kind.names.split(","):
        KINDS_CALLED.setdefault(terms(_name), set()).add(_id)


def rule_from_words(text: str) -> Proposal:
    """A triage preference. Words that cannot be read as a rule are kept, with no `rule`, for a language model."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"Write the rule in 1 to {MAX_TEXT} characters, such as “Ignore mail from shop.example”.")
    if not (rules := read_rules(text)):
        return Proposal(topic="triage", text=text)
    first = rules[0].condition
    has_one_sender = len(rules) == len(first.addresses) == 1 and not first.names
    always = has_one_sender and not (first.topics or rules[0].is_floor or any(rules[0].exception))
    return Proposal(
        topic="triage",
        text=text,
        scope=first.addresses[0] if has_one_sender else "",
        rule=Rule(name="classification", value=rules[0].classification, always=always),
    )


@lru_cache(maxsize=1024)
def read_rules(text: str) -> tuple[WrittenRule, ...]:
    """A rule for each clause that says what to do and with which mail."""
    return tuple(filter(None, map(_read_clause, NEXT_CLAUSE.split(text.lower().replace("’", "'")))))


def _read_clause(clause: str) -> WrittenRule | None:
    wish, *exceptions = EXCEPTION.split(clause)
    addresses = " ".join(ADDRESS.findall(wish))
    wish = ADDRESS.sub(" ", wish)  # so that no-reply@shop.example is not read as "no reply"
    intent = next((intent for intent, pattern in INTENTS if pattern.search(wish)), None)
    for _, pattern in INTENTS:
        wish = pattern.sub(" ", wish)
    condition = _condition(f"{wish} {addresses}")
    if not intent or not any(condition):
        return None
    classification = "respond" if intent == "respond" else "ignore" if intent == "ignore" else "notify"
    return WrittenRule(classification, intent == "keep", condition, _condition(", ".join(exceptions)))


def _condition(text: str) -> Condition:
    addresses = tuple(found if "@" in found else f"@{found}" for found in ADDRESS.findall(text))
    text = ADDRESS.sub(" ", text)
    return Condition(addresses, _listed(", ".join(SENDER_PART.findall(text))), _listed(SENDER_PART.sub(" ", text)))


def _listed(text: str) -> tuple[Terms, ...]:
    return tuple(filter(None, map(terms, ALTERNATIVES.split(text))))
