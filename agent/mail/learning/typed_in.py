"""A preference typed on the Memory page."""

from agent.engines.builtin.triage.written_rules import rule_from_words
from agent.errors import InputError
from agent.mail.learning.feedback import read_feedback
from agent.mail.learning.wording import proposal_for, topic_of
from agent.memory.preferences import MAX_TEXT, Proposal
from agent.memory.rules import Topic

ACTIONS: dict[Topic, str] = {"response": "write_email", "calendar": "schedule_meeting"}


def proposal_from_words(topic: Topic, text: str) -> Proposal:
    """The owner's words as they are, with the first typed rule that can be read in them."""
    return proposals_from_words(topic, text)[0]


def proposals_from_words(topic: Topic, text: str) -> list[Proposal]:
    """The same, followed by a preference for each further rule: "short and casual" holds two."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"Write the preference in 1 to {MAX_TEXT} characters.")
    if topic == "triage":
        return [rule_from_words(text)]
    read = read_feedback(text, ACTIONS[topic], is_lasting=True).rules if topic in ACTIONS else []
    first, *more = [rule for rule in read if topic_of(rule) == topic] or [None]
    return [Proposal(topic=topic, text=text, rule=first), *(proposal_for(rule) for rule in more if rule)]
