"""What an edited reply shows about the owner's style."""

import re

from agent.engines.builtin.learning.phrases import is_courtesy
from agent.engines.builtin.replies.letter import Letter, as_sentence, has_phrase, plain, split_letter
from agent.engines.builtin.replies.names import first_name, formal_name
from agent.engines.builtin.times.requests import names_a_day
from agent.mail.learning.correction import Correction
from agent.memory.rules import Rule
from agent.settings import Settings
from agent.text import sentences

SHORTER, LONGER, WORDS_THAT_COUNT = 0.7, 1.5, 5
MAX_PART, MAX_PHRASES, MAX_TEXT = 200, 2, 10_000
FORMAL = re.compile(
    r"\b(?:dear|sincerely|regards|thank you|i will|i am|i have|i would"
    r"|pleased|grateful|kindly|regarding|apologi[sz]e)\b"
)
CASUAL = re.compile(
    r"\b(?:hey|hiya|cheers|yep|yeah|sure|cool|awesome|no worries|sounds good|will do|see ya|thx|gonna)\b"
)


def style_from_edit(correction: Correction, settings: Settings) -> list[Rule]:
    before, after = _letters(correction)
    found = {
        "greeting": _greeting(before, after, correction),
        "sign_off": _sign_off(before, after, settings),
        "length": _length(before, after, correction),
        "tone": _tone(before, after),
    }
    rules = [Rule(name=name, value=value) for name, value in found.items() if value is not None]
    return [*rules, *_phrases(before, after, correction)]


def _letters(correction: Correction) -> tuple[Letter, Letter]:
    proposed = str(correction.decision.proposed.get("content", ""))
    final = str(correction.decision.final.get("content", proposed))
    return split_letter(proposed[:MAX_TEXT]), split_letter(final[:MAX_TEXT])


def _greeting(before: Letter, after: Letter, correction: Correction) -> str | None:
    old, new = (_template(letter.greeting, correction) for letter in (before, after))
    return new if new != old and (new or not _is_rewritten_as_a_note(after)) else None


def _template(greeting: str, correction: Correction) -> str:
    """The greeting with "{name}" in place of the sender's name. A nickname stays, since the lesson is only for them."""
    for name in filter(None, (correction.mail.sender_name, formal_name(correction.mail), first_name(correction.mail))):
        greeting = re.sub(rf"(?<![\w{{]){re.escape(name)}(?!\w)", "{name}", greeting, flags=re.I)
    return greeting


def _sign_off(before: Letter, after: Letter, settings: Settings) -> str | None:
    new = after.sign_off
    if new == before.sign_off or names_a_day(new) or len(new) > MAX_PART:  # a day belongs to one mail
        return None
    # Ending on the owner's name, in a shape that was not recognised, is not leaving the sign-off out.
    is_signed = plain(after.body).endswith(plain(settings.owner_name).partition(" ")[0])
    return new if new or not (is_signed or _is_rewritten_as_a_note(after)) else None


def _is_rewritten_as_a_note(after: Letter) -> bool:
    """Whether the owner replaced the draft with a bare note. That asks for short replies, not for no greeting."""
    return not after.greeting and not after.sign_off


def _length(before: Letter, after: Letter, correction: Correction) -> str | None:
    old, new = len(before.body.split()), len(after.body.split())
    held = next((p.rule.value for p in reversed(correction.known) if p.rule and p.rule.name == "length"), "normal")
    if new <= SHORTER * old and old - new >= WORDS_THAT_COUNT:
        return "normal" if held == "long" else "short"
    # A reply that grew by facts says nothing about the next one. One that grew by courtesies does.
    padding = sum(len(sentence.split()) for sentence in _only_in(after, before) if is_courtesy(sentence))
    if new >= LONGER * old and padding >= 3 * WORDS_THAT_COUNT:
        return "normal" if held == "short" else "long"
    return None


def _tone(before: Letter, after: Letter) -> str | None:
    """The tone that an edit shows, if any. It takes more than one word, since "Cheers" alone is only a sign-off."""

    def formality(letter: Letter) -> int:
        text = plain(str(letter))
        return len(FORMAL.findall(text)) - len(CASUAL.findall(text))

    old, new = formality(before), formality(after)
    if abs(new - old) < 2 or plain(before.body) == plain(after.body):
        return None
    return "formal" if new > max(old, 2) else "casual" if new < min(old, -1) else None


def _phrases(before: Letter, after: Letter, correction: Correction) -> list[Rule]:
    added, removed = _only_in(after, before), _only_in(before, after)
    taught = [p.rule.value for p in correction.known if p.rule and p.rule.name == "add_phrase"]
    # In a rewrite everything goes, so only a sentence struck from a draft that otherwise stands was unwanted.
    was_rewritten = len(removed) > MAX_PHRASES or len(removed) == len(sentences(before.body))
    unwanted = (
        [] if was_rewritten else [s for s in removed if is_courtesy(s) or any(plain(s) == plain(t) for t in taught)]
    )
    # "Thanks!" and its like open a rewritten reply. They are not something to append to every other.
    wanted = [
        s
        for s in added
        if (is_courtesy(s) and not (has_phrase(s, "thanks") or has_phrase(s, "thank you")))
        or _is_parting_thanks(s, after)
    ]
    return [
        *(Rule(name="add_phrase", value=as_sentence(sentence)) for sentence in wanted[:MAX_PHRASES]),
        *(Rule(name="avoid_phrase", value=as_sentence(sentence)) for sentence in unwanted),
    ]


def _is_parting_thanks(sentence: str, letter: Letter) -> bool:
    return is_courtesy(sentence) and len(sentence.split()) > 2 and sentence in sentences(letter.body)[1:]


def _only_in(letter: Letter, other: Letter) -> list[str]:
    return [sentence for sentence in sentences(letter.body) if not has_phrase(other.body, sentence)]
