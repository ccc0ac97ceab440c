"""What a mail asks of the owner. One classifier finds the requests, and another says which answers fit each."""

import re
from collections.abc import Callable
from functools import cache

from agent.engines.builtin.english import verbose
from agent.engines.builtin.replies.acts import ROUTINE, Sentence
from agent.engines.builtin.replies.letter import split_letter
from agent.engines.builtin.triage.classifier import find_request, load_classifier
from agent.mail.message import Email
from agent.mail.readings import Ask
from agent.mail.writing.checks import LINKS
from agent.text import sentences

MAX_TEXT, MAX_SENTENCE, MAX_ASKS = 50_000, 400, 20
LIKELY, SURE = 0.5, 0.65
ENGLISH_SHARE, ENOUGH_WORDS = 0.5, 4
# A request with these is never granted in a draft that the owner did not ask for.
HAS_STAKES = verbose(r"[$€£]\ ?\d | \b(?:money|payment|deposit|password|bank|card|sign)\b")
URGENT = verbose(
    r"""(?<!not\ )\b(?:asap|urgent\w*|immediately|(?:right|straight)\ (?:now|away)|(?-i:NOW)|emergency|outage
    |as\ soon\ as\ possible|(?:is|are|site|server|went)\ down)\b"""
)


def written(email: Email) -> str:
    """The sender's own words. A forwarded mail's questions were put to someone else."""
    return (email.own_text or email.latest_text)[:MAX_TEXT]


def sentences_of(email: Email) -> list[str]:
    """The sentences between the greeting and the sign-off, or the subject of a mail that has none."""
    text = re.split(rf"\n{re.escape(email.sender_name)}\n(?![^?]*\?)", written(email))[0]  # a long signature follows
    return [it[-MAX_SENTENCE:] for it in sentences(split_letter(text).body) or [email.subject] if it]


def find_asks(said: list[str], judge: Callable[[str], Sentence]) -> list[Ask]:
    """The requests among the sentences. One more than `MAX_ASKS` is kept, to show that the list is cut short."""
    asks = []
    for text in filter(may_ask, dict.fromkeys(said)):
        sentence = judge(text)
        if sentence.chance("other", "limit") < (SURE if text.endswith("?") else 1 - SURE):
            kind = _kind(sentence)
            asks.append(Ask(quote=text, kind=kind, needs_owner=kind not in ROUTINE))
        if len(asks) > MAX_ASKS:
            break
    return asks


def may_ask(sentence: str) -> bool:
    return sentence.endswith("?") or find_request(load_classifier().asking, [sentence]).chance >= LIKELY


def is_urgent(email: Email) -> bool:
    return bool(URGENT.search(f"{email.subject[:MAX_SENTENCE]}\n{written(email)[:4000]}"))


def is_english(email: Email) -> bool:
    """Whether the classifier knows most of the words. Those with a capital may be names, and do not count."""
    body = LINKS.sub("", split_letter(written(email)[:4000]).body)
    words = [word for word in re.findall(r"[^\W\d_]{2,}", body) if not word[0].isupper()]
    if len(words) < ENOUGH_WORDS:
        return not any(len(word) > 5 and not re.search("[a-z]", word) for word in words)  # a script without spaces
    return sum(word in known_words() for word in words) >= ENGLISH_SHARE * len(words)


def _kind(sentence: Sentence) -> str:
    """The sentence's act. If the classifier is unsure, it is one whose ready-made answers claim less."""
    act, chance = sentence.act, sentence.chance(sentence.act)
    if act in ROUTINE and chance >= SURE and not HAS_STAKES.search(sentence.text):
        return act
    if sentence.chance(*ROUTINE, "favour") >= SURE:
        return "favour"
    if sentence.chance("meet", "move") >= LIKELY:
        return "meet"
    if sentence.chance("approval", "permission") >= SURE:
        return act
    return act if chance >= LIKELY and act not in (*ROUTINE, "other", "limit") else "open"


@cache
def known_words() -> frozenset[str]:
    classifier = load_classifier()
    return frozenset([*classifier.asking, *classifier.classes.names.tolist()])
