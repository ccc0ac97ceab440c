"""Finds what may be a note for Steward, such as "be nice" or "don't say why", in the owner's answer."""

import re

from agent.dining.vectors import Embed
from agent.engines.builtin.chat.likeness import most_like

MAX_WORDS, MAX_PHRASES = 6, 12
CLOSE = 0.45
PUNCTUATION = re.compile(r"([.,;!?]+(?:\s+|$)|\s[-–—]\s|\n+)")
WITHIN_A_SENTENCE = (",", ";", "-", "–", "—")
EXAMPLES = {
    "manner": """be nice | be kind about it | be polite | be firm | be tactful | be gentle with her | be blunt
        | be diplomatic | politely | nicely | gently | warmly | polite but clear | warm but professional
        | kind but direct | keep it friendly | keep it light | keep it short | keep it vague | make it sound warm
        | sound grateful | sound enthusiastic | don't sound annoyed | don't be rude | not too formal | not too harsh
        | friendly tone | stern tone | let him down gently | soften it | apologise sincerely | grovel a bit
        | word it carefully | put it nicely | no grovelling | add a joke | don't promise anything
        | don't commit us to it | don't mention the budget | don't bring up last year | don't say why
        | don't tell her the cost | don't go into detail | don't admit anything | no need to give a reason""",
    "answer": """yes please | no thanks | sorry | so sorry about that | my apologies | thank you so much | that's fine
        | very nice | nice work | nice one | well done | sounds good | sounds great | that's very kind | kind of you
        | be there soon | be careful on the stairs | be safe | be quick | will be late | keep it | keep the change
        | keep it for now | keep me posted | keep it safe | keep it between us | don't worry | don't be silly
        | don't bother | not too bad | not a problem | not this time | make it two | put it on my desk | let him in
        | take it easy | take care | go ahead | the price is firm | happy to help | love it | he is very friendly
        | she was polite | warm regards | wrap up warm | the short one | I am grateful | good luck | no rush
        | I can't promise anything | I promise to try | don't mention it | don't forget the tickets | don't wait up
        | don't send anything | don't pay the invoice | don't change the plan | no need to call | details are attached
        | tell me the cost | I won't tell anyone | no reason at all""",
}


def find_notes(text: str, embed: Embed) -> list[str]:
    short = [it for it in PUNCTUATION.split(text)[::2] if 0 < len(it.split()) <= MAX_WORDS and not re.search(r"\d", it)]
    return [phrase for phrase in dict.fromkeys(short[:MAX_PHRASES]) if _is_manner(phrase, embed)]


def without(text: str, notes: list[str]) -> str:
    """The text without these phrases, with its sentences still whole."""
    parts = PUNCTUATION.split(text)  # phrases, with the punctuation between them
    for place in reversed(range(0, len(parts), 2)):
        if parts[place] in notes and place and parts[place - 1].strip() in WITHIN_A_SENTENCE:
            parts[place - 1 : place + 1] = ["", ""]
        elif parts[place] in notes:
            rest = "".join(parts[place + 2 :])
            parts[place:] = [rest[:1].upper() + rest[1:]]
    return "".join(parts).strip()


def _is_manner(phrase: str, embed: Embed) -> bool:
    kind, closeness = most_like(phrase, EXAMPLES, embed)
    return kind == "manner" and closeness >= CLOSE
