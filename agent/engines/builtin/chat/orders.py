"""Standing orders given in chat, such as "no meetings before 10". They are read as on the Memory page."""

from typing import TYPE_CHECKING

from agent.engines.builtin.chat.clauses import Clause
from agent.engines.builtin.chat.statements import FOR_NOW
from agent.engines.builtin.english import verbose
from agent.memory.preferences import MAX_TEXT, Proposal
from agent.memory.rules import Topic

if TYPE_CHECKING:
    from agent.context import Context

ORDER = verbose(r"""
    (?:from\snow\son,?\s)?
    (?:always|never|no|do\snot|only|stop|keep|make|sign|start|end|ignore|mute|I\s(?:prefer|like|do\snot\s(?:do|take)))\s
""")
ABOUT: dict[Topic, str] = {
    "calendar": r"\b(?:meetings|calls)\b",
    "response": r"\b(?:replies|drafts|my\se?-?mails|sign)\b",
    "triage": r"\b(?:(?:e?-?mails?|messages|everything|anything)\s(?:from|about)|newsletters)\b",
}


def read_orders(context: "Context", clause: Clause) -> list[Proposal]:
    """The preferences that a clause orders. An order counts only if it gives a rule that code can enforce."""
    text = clause.text
    if not clause.stated or not ORDER.match(text) or FOR_NOW.search(text) or len(text) > MAX_TEXT:
        return []
    for topic, words in ABOUT.items():
        read = context.engine.read_preference(context, topic, text) if verbose(words).search(text) else []
        if enforced := [proposal for proposal in read if proposal.rule]:
            return enforced
    return []
