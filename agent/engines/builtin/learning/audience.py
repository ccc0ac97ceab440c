"""Whom the owner's feedback on style is meant for."""

import re

from agent.engines import Feedback
from agent.mail.learning.scope import with_scope

EVERYONE = re.compile(
    r"\b(?:always|never|from now on|in (?:the )?future|going forward|in general|as a rule|every ?(?:time|one|body)"
    r"|by default|(?:all|my) (?:replies|e?-?mails|drafts))\b",
    re.I,
)


def for_its_audience(feedback: Feedback, words: str, sender: str) -> Feedback:
    """A wish about style is for this sender, unless the owner speaks of their mail in general."""
    if EVERYONE.search(words):
        return feedback
    personal = (with_scope(it, sender) if it.topic == "response" else it for it in feedback.lasting.add)
    add = [it for it in personal if it.scope or it.topic != "response"]
    return feedback.model_copy(update={"lasting": feedback.lasting.model_copy(update={"add": add})})
