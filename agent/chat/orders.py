"""Standing orders given in chat, such as "no meetings before 10". They are read as on the Memory page."""

from agent.chat.clauses import Clause, pattern
from agent.chat.statements import FOR_NOW
from agent.engines.builtin.triage.written_rules import rule_from_words
from agent.mail.learning.feedback import read_feedback
from agent.mail.learning.typed_in import ACTIONS
from agent.mail.learning.wording import proposal_for, topic_of
from agent.memory.preferences import MAX_TEXT, Proposal
from agent.memory.rules import Topic

ORDER = pattern(r"""
    (?:from\snow\son,?\s)?
    (?:always|never|no|do\snot|only|stop|keep|make|sign|start|end|ignore|mute|I\s(?:prefer|like|do\snot\s(?:do|take)))\s
""")
ABOUT: dict[Topic, str] = {
    "calendar": r"\b(?:meetings|calls)\b",
    "response": r"\b(?:replies|drafts|my\se?-?mails|sign)\b",
}
ABOUT_SORTING = pattern(r"\b(?:(?:e?-?mails?|messages|everything|anything)\s(?:from|about)|newsletters)\b")


def read_orders(clause: Clause) -> list[Proposal]:
    """Only an order that code can enforce is taken."""
    text = clause.text
    if not clause.stated or not ORDER.match(text) or FOR_NOW.search(text) or len(text) > MAX_TEXT:
        return []
    for topic, words in ABOUT.items():
        rules = read_feedback(text, ACTIONS[topic], is_lasting=True).rules if pattern(words).search(text) else []
        if rules := [rule for rule in rules if topic_of(rule) == topic]:
            return [proposal_for(rule) for rule in rules]
    sorting = rule_from_words(text) if ABOUT_SORTING.search(text) else None
    return [sorting] if sorting and sorting.rule else []
