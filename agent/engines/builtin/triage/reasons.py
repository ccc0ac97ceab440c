"""Why the classifier sorted a mail as it did. A vague reason is better than a wrong one."""

from agent.engines.builtin.triage.classifier import Reading
from agent.engines.builtin.triage.kinds import GROUPS, KINDS
from agent.engines.builtin.triage.signals import EVIDENCE
from agent.mail.triage.verdict import excerpt
from agent.memory.rules import Classification

# The chance from which a kind or a group is named. `python -m training.fit` prints how often it is then right.
SURE_OF_KIND = 0.7
SURE_OF_GROUP = 0.75
ASKS = 0.5
GENERAL = {
    "respond": "It seems to wait for your answer",
    "notify": "It seems to inform you rather than wait for a reply",
    "ignore": "It seems to need nothing from you",
}


def describe(reading: Reading) -> str:
    """The mail's kind, or else its group of kinds, or nothing if neither is sure enough."""
    kind = reading.kind()
    if reading.kinds[kind] >= SURE_OF_KIND:
        return KINDS[kind].description
    groups = (group for group, kinds in GROUPS.items() if kind in kinds)
    return next((group for group in groups if sum(reading.kinds[k] for k in GROUPS[group]) >= SURE_OF_GROUP), "")


def explain(reading: Reading, classification: Classification) -> str:
    description = describe(reading)
    if classification != reading.likeliest:
        return f"May be {description or 'mail that you can skip'}, but that is not sure enough to ignore it."
    opening = f"Looks like {description}" if description else GENERAL[classification]
    if classification == "respond":
        asks = reading.request.chance >= ASKS
        return f"{opening}: {excerpt(reading.request.sentence)}" if asks else f"{opening}."
    evidence = next((words for signal, words in EVIDENCE.items() if signal in reading.signals), "")
    return f"{opening}, and {evidence}." if evidence else f"{opening}."
