"""Splitting a message into the clauses that the owner says in their own voice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agent.chat.facts import MAX_TEACHING
from agent.engines.builtin.english import sentences, verbose

SPELLED_OUT = {
    r"i'?m": "I am",
    r"i'?ve": "I have",
    r"we've": "we have",
    r"i": "I",
    r"do ?n'?t": "do not",
    r"can'?t|can not": "cannot",
    r"isn'?t": "is not",
    r"whats": "what is",
    r"name's": "name is",
}
OWN_VERB = r"(?:am|live|work|love|like|hate|prefer|have|do\snot|cannot|never)\b"
JOINT = verbose(r"""
    (?: ,?\s(?:and|but|so)\s | ,\s | \s[-–—]\s )
    (?= (?:I|my|what|where|which|who|when|can|could|any|find|recommend|suggest|please|remember)\b )
""")
NO_SUBJECT = verbose(rf"(?:,?\s(?:and|but)|,)\s(?={OWN_VERB})")
FILLER = verbose(r"""
    ^(?: (?: hi|hello|hey|steward|oh|ok|okay|well|so|and|but|also|actually|yes|sorry|correction|update|btw|fyi|please
           | no(?!\s(?:meetings|calls)\b)
           | by\sthe\sway | just\sso\syou\sknow | for\sthe\srecord | these\sdays | nowadays | now ) [,:!]?\s )+
""")
REMEMBER = verbose(r"""
    ^(?: (?:can|could|will|would)\syou\s(?:please\s)? | I\s(?:want|need)\syou\sto\s )?
    (?: remember(?!\s(?:when|what|where|who|how|if|whether)\b) | do\snot\sforget | (?:keep|bear)\sin\smind
      | (?:make\sa\s|take\s)?note(?=\sthat|\sdown|:) (?:\sdown)? | you\sshould\sknow )
    (?:\sthat|\sthis(?=:))? [,:]?\s
""")
ASKS = verbose(r"""
    (?: what|where|when|who|whom|whose|which|why|how|am|is|are|was|were|do(?!\snot)|does|did|have|has
      | can|could|should|would|will(?=\s(?:I|you|it|we)\b) )\b
""")
# What follows these is someone else's words, or is only supposed.
QUOTATION = verbose(r""" ["“][^"“”]*["”] """)
HANDOVER = verbose(r"""
    :(?:\s|$) | ^> | \b(?:said|says|wrote|writes|told\sme|translate|pretend|imagine|suppose|role-?play)\b
""")
SUPPOSES = verbose(r"(?:if|unless|when|whenever|maybe|perhaps|say|assuming)\b")


@dataclass(frozen=True)
class Clause:
    text: str
    stated: bool = True  # false for a question, a supposition, or another's words
    to_remember: bool = False


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(ASKS.match(text))


def spell_out(text: str) -> str:
    text = re.sub(r"[^\S\n]+", " ", text.replace("’", "'")).strip()
    for short, long in SPELLED_OUT.items():
        text = re.sub(rf"(?i)\b(?:{short})\b(?![.-]\w)", long, text)
    return text


def split_clauses(message: str) -> Iterator[Clause]:
    if len(message) > MAX_TEACHING:
        yield Clause(message, stated=False)
        return
    own_voice = True
    for sentence in (it for line in re.split(r"\n|; ", spell_out(message)) for it in sentences(line)):
        sentence = FILLER.sub("", sentence)
        asked = REMEMBER.match(sentence)
        # "Remember my dog?" asks, and "Could you remember that I'm vegan?" tells.
        if own_voice and asked and (not sentence.endswith("?") or " that" in asked[0]):
            yield from (Clause(part.rstrip(".!?;, "), to_remember=True) for part in _parts(sentence[asked.end() :]))
            continue
        for part in _parts(sentence):
            own_voice = own_voice and not HANDOVER.search(part)
            if own_voice and not (is_question(part) or SUPPOSES.match(part) or QUOTATION.search(part)):
                yield Clause(part.rstrip(".!;, "))
            else:
                yield Clause(part, stated=False)


def _parts(sentence: str) -> list[str]:
    if SUPPOSES.match(sentence) or QUOTATION.search(sentence):
        return [sentence]
    parts = JOINT.split(NO_SUBJECT.sub(", I ", sentence) if sentence.startswith("I ") else sentence)
    is_one_subject = " " not in parts[0] and sentence.startswith(f"{parts[0]} and ")  # "Ken and I"
    return [sentence] if is_one_subject else [FILLER.sub("", part) for part in parts]
