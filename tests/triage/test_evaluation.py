import pytest

from agent.engines.builtin.triage.classifier import load_classifier
from agent.engines.builtin.triage.kinds import KINDS


def test_the_committed_weights_come_from_the_committed_examples():
    pytest.importorskip("sklearn", reason="The `dev` extra is not installed")
    from training.examples import read_examples
    from training.fit import fit_asking

    classifier = load_classifier()
    assert len(classifier.kinds.bias) == len(KINDS)
    assert classifier.asking == pytest.approx(fit_asking(read_examples()), abs=0.1)
