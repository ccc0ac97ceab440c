"""Facts that the owner states become preferences."""

from langchain_core.messages import AnyMessage

from agent.chat.engine import chat_engine
from agent.chat.turn import Facts
from agent.mail.context import MailContext
from agent.memory.preferences import Origin, Proposal
from agent.storage.records import new_id

MAX_TEACHING = 1_000  # a longer message is taken for pasted text, and teaches nothing


def learn_facts(context: MailContext, history: list[AnyMessage]) -> list[str]:
    """Read and store the facts in the last message. Restaurant requests need this, since they skip the chat graph."""
    return keep_facts(context, str(history[-1].text), chat_engine(context).read_changes(context, history))


def keep_facts(context: MailContext, message: str, facts: Facts) -> list[str]:
    """Store the facts, and return the ids of the preferences that changed.

    The changes are recorded under the id of the message's log entry, so that forgetting the message finds them.
    """
    if len(message) > MAX_TEACHING:
        return []
    preferences, log = context.preferences, context.conversation
    entry = next((entry for entry in reversed(log.recent(4)) if entry.content == message), None)
    origin = Origin(summary="You said so in a conversation", lesson_id=entry.id if entry else new_id())
    changed = [preferences.retire(id, origin).id for id in facts.retire]
    repeated = []
    for proposal in facts.keep:
        if preference := preferences.learn(proposal, origin):
            changed.append(preference.id)
        else:
            repeated += _holding(context, proposal)
    if entry and repeated:  # a repeat leaves no trace in the preference's history, and Forget must find it
        log.table.update(entry.id, details={"restates": repeated})
    return list(dict.fromkeys(changed))


def _holding(context: MailContext, proposal: Proposal) -> list[str]:
    subject = proposal.rule and proposal.rule.is_item and proposal.rule.subject
    held = context.preferences.current(proposal.topic)
    return [
        p.text for p in held if p.text.casefold() == proposal.text.casefold() or (p.rule and p.rule.subject == subject)
    ]
