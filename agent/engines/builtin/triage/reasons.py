"""Why the classifier sorted a mail as it did. A vague reason is better than a wrong one."""

from agent.engines.builtin.triage.classifier import Prediction
from agent.engines.builtin.triage.kinds import GROUPS, KINDS
from agent.engines.builtin.triage.signals import EVIDENCE
from agent.mail.triage.excerpts import excerpt
from agent.memory.rules import Classification

# The chance from which a kind or a group is named. `python -m training.fit` prints how often it is then right.
SURE_OF_KIND = 0.7
SURE_OF_GROUP = 0.75
ASKS = 0.5
UNSURE = "It is not clear what this mail needs, so it is shown to you."
GENERAL = {
    "respond": "It seems to wait for your answer",
    "notify": "It seems to inform you rather than wait for a reply",
    "ignore": "It seems to need nothing from you",
}


def describe(prediction: Prediction) -> str:
    """The mail's kind, or else its group of kinds, or nothing if neither is sure enough."""
    kind = prediction.kind()
    if prediction.kinds[kind] >= SURE_OF_KIND:
        return KINDS[kind].description
    groups = (group for group, kinds in GROUPS.items() if kind in kinds)
    return next((group for group in groups if sum(prediction.kinds[k] for k in GROUPS[group]) >= SURE_OF_GROUP), "")


def explain(prediction: Prediction, classification: Classification) -> str:
    description = describe(prediction)
    if classification != prediction.likeliest:
        may_be_noise = description and prediction.likeliest == "ignore"
        return f"May be {description}, but that is not sure enough to ignore it." if may_be_noise else UNSURE
    opening = f"Looks like {description}" if description else GENERAL[classification]
    if classification == "respond":
        asks = prediction.request.chance >= ASKS
        return f"{opening}: {excerpt(prediction.request.sentence)}" if asks else f"{opening}."
    evidence = next((words for signal, words in EVIDENCE.items() if signal in prediction.signals), "")
    return f"{opening}, and {evidence}." if evidence else f"{opening}."
