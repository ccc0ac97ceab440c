"""Which of the owner's words answer which of the sender's questions."""

import re
from typing import NamedTuple

from agent.engines.builtin.english import sentences
from agent.engines.builtin.replies.arranging import besides_the_meeting
from agent.engines.builtin.replies.asks import Ask
from agent.engines.builtin.replies.brief import Brief
from agent.engines.builtin.replies.letter import plain
from agent.engines.builtin.replies.owner_words import MANNER, is_bare, own_sentences
from agent.engines.builtin.replies.topics import ENDS_A_PHRASE, VAGUE
from agent.memory import words as stemming

NUMBERED = re.compile(r"(?:^|(?<=\s))\d[.):]\s+")
TAKES_A_STAND = re.compile(
    r"\b(?:yes|no|sure|decline|accept|can't|cannot|won't|I'll|I will|I'd love|I'm happy|count me"
    r"|done|fine|approved?)\b",
    re.I,
)
EMPTY_WORDS = (
    ENDS_A_PHRASE | VAGUE | {"know", "let", "tell", "thanks", "thank", "hi", "like", "think", "i'll", "i'm", "it's"}
)
IRREGULAR = {"paid": "pay", "bought": "buy", "brought": "bring", "chose": "choose", "found": "find", "met": "meet"}
IRREGULAR |= {"ran": "run", "sold": "sell", "spoke": "speak", "written": "write", "wrote": "write", "built": "build"}
UNITS = "one two three four five six seven eight nine"
TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS: dict[str, int] = dict(
    zip(f"{UNITS} {TEENS} {TENS}".split(), [*range(1, 20), *range(20, 100, 10)], strict=True)
)
SPELLED = re.compile(rf"\b(?:(?:{TENS.replace(' ', '|')}) (?:{UNITS.replace(' ', '|')})|{'|'.join(NUMBERS)})\b")
ENDING = re.compile(r"'s$|(?<=...)ments?$")  # the stemmer keeps "payment" apart from "pay"


class Reply(NamedTuple):
    text: str
    answers: list[Ask]
    needs_topic: bool = False  # "Yes, I did." means little among other answers


def owner_replies(brief: Brief) -> list[Reply]:
    asks = besides_the_meeting(brief)
    facts = [ask for ask in asks if ask.kind == "fact"]
    replies: list[Reply] = []
    for question, words in brief.owner_said:
        asked = (facts or asks) if question else asks
        replies += _pair(words if question else MANNER.sub("\n", words), asked, is_answer=bool(question))
    for sentence in brief.also_say:
        replies += _pair(sentence, asks, is_answer=False)
    return [reply for reply in replies if reply.text]


def stems(text: str) -> set[str]:
    """The words that carry meaning, without their endings."""
    text = SPELLED.sub(lambda number: str(sum(NUMBERS[word] for word in number[0].split())), plain(text))
    words = [IRREGULAR.get(word) or ENDING.sub("", word) for word in text.split() if word not in EMPTY_WORDS]
    return set(stemming.stems(" ".join(words)))


def _pair(words: str, asked: list[Ask], is_answer: bool) -> list[Reply]:
    if is_answer and len(asked) > 1:
        for parts in (NUMBERED.split(words), words.splitlines(), words.split(";"), sentences(words), words.split(",")):
            parts = [part.strip(" ,;\n") for part in parts if part.strip()]
            if len(parts) == len(asked) and ("," not in words or parts != _commas(words) or all(map(is_bare, parts))):
                return [
                    Reply(own_sentences(part, ask), [ask], is_bare(part))
                    for part, ask in zip(parts, asked, strict=True)
                ]
    touched = [ask for ask in asked if stems(ask.text) & stems(words)]
    if not touched and (is_answer or TAKES_A_STAND.search(own_sentences(words))):
        touched = asked[:1] if is_bare(words) or not is_answer else asked
    if not is_answer and not TAKES_A_STAND.search(own_sentences(words)):
        touched = [ask for ask in touched if ask.kind == "fact"]
    return [Reply(own_sentences(words, touched[0] if touched else None), touched, len(asked) > 1 and is_bare(words))]


def _commas(words: str) -> list[str]:
    return [part.strip(" ;\n") for part in words.split(",") if part.strip()]
