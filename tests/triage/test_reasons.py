import pytest

from agent.engines.builtin.triage.classifier import CLASSES, Prediction, Request
from agent.engines.builtin.triage.kinds import GROUPS, KINDS
from agent.engines.builtin.triage.sorting import explain


def reading(request=0.0, signals=(), **kinds):
    chances = {name: sum(p for kind, p in kinds.items() if KINDS[kind].classification == name) for name in CLASSES}
    return Prediction(chances, dict.fromkeys(KINDS, 0.0) | kinds, Request(request, "Which one?"), set(signals))


@pytest.mark.parametrize(
    ("read", "classification", "reason"),
    [
        (reading(build=0.9, alert=0.1), "notify", "Looks like a build or deployment notice."),
        (reading(build=0.5, alert=0.5), "notify", "Looks like a technical notice."),
        (reading(build=0.5, absence=0.5), "notify", "It seems to inform you rather than wait for a reply."),
        (reading(0.9, task=0.5, client=0.5), "respond", "It seems to wait for your answer: “Which one?”"),
        (reading(0.1, task=0.5, client=0.5), "respond", "It seems to wait for your answer."),
        (
            reading(signals=["unsubscribe header"], spam=0.5, social=0.5),
            "ignore",
            "It seems to need nothing from you, and it was sent in bulk.",
        ),
        (reading(pitch=0.8, client=0.2), "notify", "May be a cold pitch, but that is not sure enough to ignore it."),
    ],
)
def test_a_reason_says_only_what_is_sure(read, classification, reason):
    assert explain(read, classification) == reason


def test_a_group_lies_within_one_class():
    assert all(len({KINDS[kind].classification for kind in kinds}) == 1 for kinds in GROUPS.values())
