"""What a mail asks of the owner. The classifier finds the requests, and their form says which answers fit."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from agent.engines.builtin.english import sentences, verbose
from agent.engines.builtin.replies.letter import split_letter
from agent.engines.builtin.triage.classifier import find_request, load_classifier
from agent.mail.message import Email
from agent.mail.writing.checks import LINKS

Kind = Literal["review", "look", "send", "approval", "permission", "invitation", "favour", "yes or no", "open"]
ROUTINE: tuple[Kind, ...] = ("review", "look", "send")  # these are usually granted, so they get a draft at once

MAX_TEXT, MAX_SENTENCE, MAX_ASKS = 4000, 280, 6
LIKELY, LIKELY_IF_A_QUESTION = 0.5, 0.35
ENGLISH_SHARE, ENOUGH_WORDS = 0.5, 4

ASKED_TO = r"""(?:^|\b(?:(?:can|could|would|will)\ (?:you|u|someone)|you\ (?:to|could|can)|please|pls|kindly),?\ )
    (?:(?:please|kindly|also|just|possibly|quickly|be\ able\ to)\ )*"""
# The first form that a request has decides its kind. A request that has none of them is a favour.
FORMS: dict[Kind, re.Pattern[str]] = {
    "open": verbose(
        rf"""(?:^|[,:;—–-]\ |\b(?:and|also|so|but|roughly|know|me|us|confirm|advise)\ )
          (?:what(?!\ you\ think)|which|who|where|why|how|when(?!\ you\ (?:can|get|have)))\b
        | ^any\ (?!chance) | \ or\ (?!not\b|so\b).*\?
        | {ASKED_TO}(?:tell|remind|explain|suggest|recommend|give\ me)\b(?!.*\ you\ think)"""
    ),
    "approval": verbose(r"\b(?:approv\w+|sign[ -]off|authori[sz]e|go[ -]ahead|confirm|accept|agree)\b"),
    "review": verbose(
        rf"""{ASKED_TO}(?:review|proofread|read|comment|(?:go|look)\ (?:over|through))\b
        | \b(?:your\ (?:thoughts|comments|feedback|input)|what\ you\ think)\b"""
    ),
    "look": verbose(rf"{ASKED_TO}(?:(?:(?:take|have)\ a\ (?:\w+\ )?)?look(?!\ after)|investigate|check(?!\ in))\b"),
    "send": verbose(rf"{ASKED_TO}(?:(?:re-?)?send|share|forward|e-?mail|provide)\b"),
    "permission": verbose(
        r"\b(?:(?:can|could|may|shall|should|chance)\ (?:I|we)|ok|okay|alright|all\ right|you\ happy)\b"
    ),
    "invitation": verbose(
        r"\b(?:interested|(?:you\ like|want)\ to|join\ us|attend|rsvp|invite\w*|(?:^|you\ )up\ for|fancy)\b"
    ),
    "favour": verbose(r"\b(?:(?:can|could|would|will)\ (?:you|u|someone)|any\ chance)\b(?!.*\bknow\ (?:if|whether))"),
    "yes or no": verbose(r"\?\W*$ | \bknow\b.*\b(?:if|whether)\b"),
}
HAS_STAKES = verbose(r"[$€£]\ ?\d | \b(?:money|payment|deposit|password|bank|card|sign)\b")
# These have the form of a request, and need no answer of their own.
ASKS_NOTHING_NEW = verbose(
    r"""how(?:\ are\ (?:you|things)|['’]s\ (?:it\ going|life|everything))(?:\ doing)?\W*$
    | (?:is|would|does|will)\ (?:that|this)\ (?:be\ )?(?:ok|okay|possible|doable|work|alright)\W*$
    | (?:I|we)\ need\ (?:it|this|them|to\ know)\ (?:by|before)\b[\w\ ]*\W*$
    | (?:if\ so,?\ )?(?:I|we)(?:['’]ll|\ will)\ (?!need)[^?]*$
    | (?:please\ |could\ you\ |can\ you\ )*let\ (?:me|us)\ know(?:\ (?:by|before|asap|soon|either)\b[\w\ ]*)?\W*$"""
)
URGENT = verbose(
    r"""(?<!not\ )\b(?:asap|urgent\w*|immediately|(?:right|straight)\ (?:now|away)|(?-i:NOW)|emergency|outage
    |as\ soon\ as\ possible|(?:is|are|site|server|went)\ down)\b"""
)


class Ask(NamedTuple):
    text: str
    kind: Kind
    lead_in: str = ""  # the sentence before it, which "Does that work?" is about


def find_asks(email: Email) -> tuple[Ask, ...]:
    return _find_asks(email.subject[:MAX_SENTENCE], written(email))


def written(email: Email) -> str:
    """The sender's own words. A forwarded mail's questions were put to someone else."""
    return (email.own_text or email.latest_text)[:MAX_TEXT]


def is_urgent(email: Email) -> bool:
    return bool(URGENT.search(f"{email.subject[:MAX_SENTENCE]}\n{written(email)}"))


def is_english(email: Email) -> bool:
    """Whether the classifier knows most of the words. Those with a capital may be names, and do not count."""
    body = LINKS.sub("", split_letter(written(email)).body)
    words = [word for word in re.findall(r"[^\W\d_]{2,}", body) if not word[0].isupper()]
    if len(words) < ENOUGH_WORDS:
        return not any(len(word) > 5 and not re.search("[a-z]", word) for word in words)  # a script without spaces
    return sum(word in _vocabulary() for word in words) >= ENGLISH_SHARE * len(words)


@cache
def _vocabulary() -> frozenset[str]:
    classifier = load_classifier()
    return frozenset([*classifier.asking, *classifier.classes.names.tolist()])


@lru_cache(maxsize=64)  # each step of a mail asks again
def _find_asks(subject: str, text: str) -> tuple[Ask, ...]:
    said = [sentence[:MAX_SENTENCE] for sentence in sentences(split_letter(text).body)] or [subject]
    every = [Ask(it, _kind(it), lead_in) for lead_in, it in pairwise(["", *said]) if it]
    asks = [ask for ask in every if _is_request(ask.text)] or [ask for ask in every if ask.text.endswith("?")][-1:]
    new = [ask for ask in asks if not ASKS_NOTHING_NEW.match(ask.text)] or asks[-1:]
    return tuple({ask.text: ask for ask in new}.values())[:MAX_ASKS]


def _is_request(sentence: str) -> bool:
    chance = find_request(load_classifier().asking, [sentence]).chance
    return chance >= (LIKELY_IF_A_QUESTION if sentence.endswith("?") else LIKELY)


def _kind(sentence: str) -> Kind:
    for kind, form in FORMS.items():
        if form.search(sentence):
            return "favour" if kind in ROUTINE and HAS_STAKES.search(sentence) else kind
    return "favour"
