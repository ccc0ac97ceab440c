"""What a message says about the owner, and which kept fact it may replace."""

import re

from agent.chat.facts import MAX_TEACHING
from agent.engines.builtin.chat.tastes import read_tastes
from agent.engines.builtin.english import verbose
from agent.mail.context import MailContext
from agent.memory.preferences import MAX_TEXT, Preference, Proposal
from agent.memory.words import plain_words
from agent.models.embedder import unpack
from agent.text import sentences

RELATED = 0.4  # the similarity from which a statement may be about the same thing as a kept fact
SAME_FRAME = 0.55  # the same, for two statements without their names and figures
COMPARED = 5  # kept facts that a statement is compared with in that way
FIGURE = re.compile(r"\d+")
REMEMBER = verbose(r"^(?:please\s)?remember(?:\sthat|:|(?!\s(?:to|when|what|where|who|how)\b))\s(?=.*[^?]$)")
JOINT = verbose(r"(?:,?\s(?:and|but|so)\s|,\s)(?=(?:I|im|what|where|which|can|any|find|recommend)\b)")
# A message with one of these may hold someone else's words.
QUOTES = verbose(r""" ["“\n] | :\s | \b(?:said|says|wrote|if)\b """)


def stated_facts(context: MailContext, text: str) -> tuple[list[Proposal], str]:
    """The facts that are kept by their wording alone, and the rest of the message."""
    told = REMEMBER.sub("", text.strip())
    is_asked = told != text.strip()
    if len(text) > MAX_TEACHING or (QUOTES.search(told) and not is_asked):
        return [], text
    facts, rest = [], []
    for clause in (clause for sentence in sentences(told) for clause in JOINT.split(sentence)):
        found = [] if QUOTES.search(told) else read_tastes(clause.rstrip(".! "), context.embed)
        facts, rest = facts + found, rest + [clause] * (not found)
    if is_asked and rest:
        return facts + as_fact(" ".join(rest) if facts else told), ""
    return facts, " ".join(rest) if facts else text


def as_fact(text: str) -> list[Proposal]:
    """The owner's words as a background fact, or nothing if they are too long for one."""
    text = " ".join(text.split()).rstrip(".! ")
    return [Proposal(topic="background", text=f"{text[0].upper()}{text[1:]}.")] if 0 < len(text) < MAX_TEXT else []


def with_figure_corrected(context: MailContext, text: str, just_learned: list[str]) -> list[Proposal]:
    """The fact that was just kept, with the figure that a correction gives. Each must hold exactly one figure."""
    facts = [it for it in map(context.preferences.table.get, just_learned) if it and not (it.retired or it.rule)]
    figures = FIGURE.findall(text)
    if len(facts) != 1 or len(figures) != 1 or len(FIGURE.findall(facts[0].text)) != 1:
        return []
    return [it.model_copy(update={"replaces": facts[0].id}) for it in as_fact(FIGURE.sub(figures[0], facts[0].text))]


def perhaps_replaced(context: MailContext, text: str, new_ids: list[str]) -> Preference | None:
    """The older fact that a statement is most like, if it is alike enough to ask the owner about."""
    older = [it for it in context.preferences.current("background", "dining") if it.vector and it.id not in new_ids]
    if len(text) >= MAX_TEXT or any(plain_words(it.text) == plain_words(text) for it in older):
        return None
    vector, nameless = context.embed(text), context.embed(_without_names(text))
    nearest = sorted(older, key=lambda it: -float(unpack(it.vector) @ vector))[:COMPARED]
    # The names are what has changed, so they make two facts on one subject look less alike than they are.
    margins = [
        (max(unpack(it.vector) @ vector - RELATED, context.embed(_without_names(it.text)) @ nameless - SAME_FRAME), it)
        for it in nearest
    ]
    margin, best = max(margins, key=lambda pair: pair[0], default=(-1, None))
    return best if margin >= 0 else None


def _without_names(text: str) -> str:
    first, *words = text.split()
    return " ".join([first, *(word for word in words if word.islower() or plain_words(word) == ["i"])])


def without_kept_facts(context: MailContext, text: str) -> str:
    """An old message without the facts that preferences took over, since those may have changed."""
    facts, rest = stated_facts(context, text)
    held = {revision.text for preference in context.preferences.table.all() for revision in preference.history}
    rest = rest if held.issuperset(it.text for it in facts) else text
    return "" if any(it.text in held for it in as_fact(rest)) else rest
