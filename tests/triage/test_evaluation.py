import json

import pytest

from agent.engines.builtin.triage.classifier import load_classifier
from agent.engines.builtin.triage.kinds import KINDS
from agent.errors import InputError
from agent.mail.triage.evaluation import Confusion, read_labelled

LINE = json.dumps({"label": " Notify", "raw": "From: a@b.example\nSubject: Hi\n\nAll done.", "kind": "x"}).encode()


def test_a_file_with_a_bom_and_blank_lines_reads_as_a_clean_one():
    [case] = read_labelled(b"\xef\xbb\xbf" + LINE + b"\r\n\r\n")
    assert (case.email.subject, case.label, case.owner) == ("Hi", "notify", "")


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "no labelled mail"), (LINE + b"\n{", "Line 2"), (LINE.replace(b"Notify", b"later"), "Line 1: label")],
)
def test_a_bad_file_is_explained(data, message):
    with pytest.raises(InputError, match=message):
        read_labelled(data)


def test_confusion_counts_accuracy_and_buried_mail():
    confusion = Confusion([("respond", "respond"), ("respond", "ignore"), ("notify", "notify"), ("ignore", "ignore")])
    assert (confusion.accuracy, confusion.buried) == (0.75, 1)
    assert str(confusion).splitlines()[2].split() == ["respond", "1", "0", "1"]


def test_the_committed_weights_come_from_the_committed_examples():
    pytest.importorskip("sklearn", reason="The `dev` extra is not installed")
    from training.examples import read_examples
    from training.fit import fit_asking

    classifier = load_classifier()
    assert len(classifier.kinds.bias) == len(KINDS)
    assert classifier.asking == pytest.approx(fit_asking(read_examples()), abs=0.1)
