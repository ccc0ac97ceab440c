"""A preference typed on the Memory page."""

from agent.engines.builtin.learning.wishes import read_wishes
from agent.engines.builtin.triage.written_rules import rules_from_words
from agent.mail.learning.wording import proposal_for, topic_of
from agent.memory.preferences import Proposal
from agent.memory.rules import Topic

ACTIONS: dict[Topic, str] = {"response": "write_email", "calendar": "schedule_meeting"}


def proposals_from_words(topic: Topic, text: str) -> list[Proposal]:
    """One preference for each rule in the text, so "short and casual" gives two. The first keeps the owner's words."""
    if topic == "triage":
        return rules_from_words(text)
    read = read_wishes(text, ACTIONS[topic], is_lasting=True).rules if topic in ACTIONS else []
    first, *more = [rule for rule in read if topic_of(rule) == topic] or [None]
    return [Proposal(topic=topic, text=text, rule=first), *(proposal_for(rule) for rule in more if rule)]
