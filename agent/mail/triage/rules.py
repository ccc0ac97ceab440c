"""The owner's sorting rules. A rule is a small form, so code applies it in the same way on every engine."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Protocol

from agent.errors import InputError
from agent.mail.context import MailContext
from agent.mail.message import Mail
from agent.memory.preferences import MAX_TEXT, Preference, Proposal
from agent.memory.rules import Classification, MailFilter, Rule, Topic, listed
from agent.memory.words import WORD, stems

SEARCHED_CHARACTERS = 3000
WORDING = {"respond": "Draft a reply to", "notify": "Tell me about", "ignore": "Ignore"}


class RuleReader(Protocol):
    @abstractmethod
    def read_preference(self, context: MailContext, topic: Topic, text: str) -> list[Proposal]:
        """Read a preference that the owner typed. The first proposal keeps their words."""

    def rules_in(self, preference: Preference) -> list[Rule]:
        """The rules in a sorting preference that is only text. An engine whose `sort` reads that text gives none."""
        return []

    def kind_names(self, context: MailContext, mail: Mail) -> list[str]:
        """What an owner may call this kind of mail, such as "newsletters". A sorting rule's topic matches these too."""
        return []


def rule_reader(context: MailContext) -> RuleReader:
    return context.engine


def rule_proposal(classification: Classification, mails: MailFilter, text: str = "") -> Proposal:
    """A filled-in form as a preference, in the owner's words if there are any."""
    senders = listed(mails.senders)
    if not senders and not listed(mails.topics):
        raise InputError("Name a sender or a topic, so that the rule does not cover all your mail.")
    parts = {"from": mails.senders, "about": mails.topics, "except": mails.unless}
    which = " ".join(f"{word} {' or '.join(listed(items))}" for word, items in parts.items() if listed(items))
    text = text or f"{'Never ignore' if mails.never_ignore else WORDING[classification]} mail {which}."
    if len(text) > MAX_TEXT:
        raise InputError(f"The rule is longer than {MAX_TEXT} characters. Split it in two.")
    rule = Rule(name="classification", value=classification, mails=mails)
    return Proposal(topic="triage", text=text, scope=_address(senders[0]) if len(senders) == 1 else "", rule=rule)


def rules_of(context: MailContext, preference: Preference) -> list[Rule]:
    """The structured rules of a sorting preference. A correction and an unedited default have none."""
    if preference.topic != "triage" or preference.example or preference.is_default:
        return []
    return [preference.rule] if preference.rule and preference.rule.mails else rule_reader(context).rules_in(preference)


def rules_for(context: MailContext, mail: Mail) -> list[tuple[Preference, Rule]]:
    """The rules that match a mail, the strongest last: the one that names it most closely, and then the latest."""
    seen, held = _Seen(context, mail), context.preferences.current("triage")
    found = [(it, rule) for it in held for rule in rules_of(context, it) if seen.matches(rule)]
    return sorted(found, key=lambda pair: (seen.closeness(pair[1]), pair[0].changed_at))


def matching_mails(context: MailContext, rules: list[Rule], mails: Iterable[Mail]) -> list[Mail]:
    return [mail for mail in mails if any(map(_Seen(context, mail).matches, rules))]


def _address(sender: str) -> str:
    """An address or "@domain", or nothing if the sender is given by name."""
    if " " in sender or "." not in sender.strip("."):
        return ""
    return sender.lower() if "@" in sender else f"@{sender.lower()}"


class _Seen:
    """A mail as rules see it. Its text is looked at only if a rule has a topic."""

    def __init__(self, context: MailContext, mail: Mail) -> None:
        self.context, self.mail = context, mail

    def matches(self, rule: Rule) -> bool:
        if not rule.mails:
            return False
        senders, topics = listed(rule.mails.senders), listed(rule.mails.topics)
        return (
            (any(map(self._is_from, senders)) if senders else bool(topics))
            and (not topics or any(map(self._is_about, topics)))
            and not any(self._is_from(item) or self._is_about(item) for item in listed(rule.mails.unless))
        )

    def closeness(self, rule: Rule) -> int:
        """How specifically a rule names this mail's sender.

        It is 2 for the person, 1 for their domain, and otherwise 0.
        """
        senders = filter(self._is_from, listed(rule.mails.senders) if rule.mails else [])
        return max((1 if _address(sender).startswith("@") else 2 for sender in senders), default=0)

    def _is_from(self, sender: str) -> bool:
        address = _address(sender)
        if address.startswith("@"):
            return self.mail.sender.endswith((address, f".{address[1:]}"))
        name = set(WORD.findall(sender.casefold()))
        return address == self.mail.sender if address else bool(name) and name <= self._author

    def _is_about(self, topic: str) -> bool:
        words = set(stems(topic))
        return bool(words) and (words <= self._words or any(words <= name for name in self._kind_names))

    @cached_property
    def _author(self) -> set[str]:
        return set(WORD.findall(self.mail.author[:300].casefold()))

    @cached_property
    def _words(self) -> set[str]:
        mail = self.mail
        return set(stems(f"{mail.author[:300]} {mail.subject} {mail.new_text}"[:SEARCHED_CHARACTERS]))

    @cached_property
    def _kind_names(self) -> list[set[str]]:
        return [set(stems(name)) for name in rule_reader(self.context).kind_names(self.context, self.mail)]
