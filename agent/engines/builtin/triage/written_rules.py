"""Fills in the form of a sorting rule from words such as "ignore everything from shop.example"."""

import re
from functools import lru_cache

from agent.errors import InputError
from agent.mail.triage.rules import rule_proposal
from agent.memory.defaults import DEFAULTS
from agent.memory.preferences import MAX_TEXT, Preference, Proposal
from agent.memory.rules import Classification, MailFilter, Rule, listed

NOT = r"(?:never|not|don't|doesn't|stop|no\ longer|no\ need\ to)\ (?:\w+\ ){0,2}?"
HIDE = r"(?:ignor(?:e|ed|ing)|skip|mute|hide|hidden|bury|archive|block|discard|delete)"
TELL = r"(?:tell(?:ing)?|notify(?:ing)?|notified|show(?:ing)?|(?:alert|bother|warn|ping)\ me|flag|see|hear|know|care)"
ANSWER = r"(?:reply(?:ing)?|replies|respond(?:ing)?|response|answer(?:ed|ing)?|draft(?:s|ing)?)"

# The first that is found decides. None means anything but ignore.
_INTENTS: list[tuple[Classification | None, str]] = [
    (None, rf"{NOT}(?:{HIDE}|miss|spam|junk)"),
    ("ignore", rf"{NOT}(?:{TELL}|interested|important)"),
    ("notify", rf"{NOT}{ANSWER} | no\ {ANSWER}"),
    ("ignore", rf"{HIDE} | (?:is|are|as)\ (?:spam|junk|noise)"),
    ("respond", ANSWER),
    ("notify", rf"{TELL} | (?:is|are|as)\ fyi"),
    (None, r"(?:is|are)\ (?:\w+\ )?important"),
]
INTENTS: dict[re.Pattern[str], Classification | None] = {
    re.compile(rf"\b(?:{pattern})\b", re.I | re.X): intent for intent, pattern in _INTENTS
}
ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]*@)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b", re.I)
NEXT_CLAUSE = re.compile(rf"[.;] |\b(?:but|and) (?=(?:always |never )?(?:{HIDE}|tell|notify|show)\b)", re.I)
EXCEPTION = re.compile(r"\b(?:unless|except(?: for)?|but not|apart from|other than)\b", re.I)
SENDER = re.compile(r"\b(?:from|sent by)\b(.*?)(?=\b(?:about|on|regarding|with|that|if|when|mentioning)\b|$)", re.I)
FILLER_WORDS = """a about again all always am an any anybody anyone anything are as at be but by can comes contain
containing contains do e email emails ever every everyone everything folder for from future get gets go goes i i'm if in
into is it it's its just let like mail mails mark me mention mentioning mentions message messages more move must my need
needs notifications now of on only please put regarding related require requires says send sends sent should sort
straight subject that the them these they thing things threads to treat want when whenever where which with word write
writes"""
FILLER = frozenset(FILLER_WORDS.split())


def rules_from_words(text: str) -> list[Proposal]:
    """A rule for each clause. Words that cannot be read as a rule are kept, with no `rule`, for a language model."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"Write the rule in 1 to {MAX_TEXT} characters, such as “Ignore mail from shop.example”.")
    forms = _forms(text)
    rules = [rule_proposal(*form, text if len(forms) == 1 else "") for form in forms]
    return rules or [Proposal(topic="triage", text=text)]


def rules_in(preference: Preference) -> list[Rule]:
    """Of an edited default, only what the owner added is a rule: the classifier does the rest."""
    default, rules = DEFAULTS.get(preference.id.removeprefix("default-")), []
    known = {name: listed(f"{it.senders},{it.topics}".lower()) for name, it in _forms(default[1] if default else "")}
    for name, mails in _forms(preference.text):
        if name in known:
            added = [item for item in listed(f"{mails.senders},{mails.topics}") if item.lower() not in known[name]]
            mails = mails.model_copy(update={"senders": "", "topics": ", ".join(added)})
        rules += [Rule(name="classification", value=name, mails=mails)] if mails.senders or mails.topics else []
    return rules


@lru_cache(maxsize=1024)
def _forms(text: str) -> tuple[tuple[Classification, MailFilter], ...]:
    return tuple(filter(None, map(_form, NEXT_CLAUSE.split(text.replace("’", "'")))))


def _form(clause: str) -> tuple[Classification, MailFilter] | None:
    wish, *exceptions = EXCEPTION.split(clause)
    addresses, wish = ADDRESS.findall(wish), ADDRESS.sub(" ", wish)  # so that no-reply@ is not read as "no reply"
    intents: list[Classification | None] = [intent for pattern, intent in INTENTS.items() if pattern.search(wish)]
    for pattern in INTENTS:
        wish = pattern.sub(" ", wish)
    senders, topics = _items(*addresses, *SENDER.findall(wish)), _items(SENDER.sub(" ", wish))
    if not intents or not (senders or topics):
        return None
    mails = MailFilter(senders=senders, topics=topics, unless=_items(*exceptions), never_ignore=not intents[0])
    return intents[0] or "notify", mails


def _items(*parts: str) -> str:
    """The alternatives that the parts list, without the words that say nothing about which mail is meant."""
    items = (re.findall(r"[\w@](?:[\w.@'+-]*\w)?", item) for item in re.split(r",|\band\b|\bor\b", ",".join(parts)))
    return ", ".join(filter(None, (" ".join(word for word in item if word.lower() not in FILLER) for item in items)))
