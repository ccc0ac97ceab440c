"""The owner's labels. A mail gets those that its reading names, or else those whose description it is close to."""

from collections.abc import Iterable

from agent.errors import InputError
from agent.mail.context import MailContext
from agent.mail.message import Mail
from agent.models.embedder import unpack
from agent.storage.records import Record, Table

FITS = 0.3  # the similarity of a mail to a label's description from which it gets the label
ALIKE, ALIKE_FROM_ONE_SENDER = 0.55, 0.4  # the similarity from which a correction on one mail holds for another


class LabelExample(Record):
    """The labels that the owner added to one mail or took off it, under that mail's id."""

    sender: str
    vector: str
    applies: dict[str, bool]


def labels_for(context: MailContext, mail: Mail, named: list[str] | None) -> list[str]:
    labels, vector = context.labels, unpack(mail.vector)
    if not labels:
        return []
    if named is None:
        named = [name for name, about in labels.items() if context.embed(f"{name}: {about}") @ vector >= FITS]
    applies = dict.fromkeys(named, True)
    examples = [(float(unpack(it.vector) @ vector), it) for it in label_examples(context).all()]
    for closeness, example in sorted(examples, key=lambda pair: pair[0]):  # the closest has the last word
        if closeness >= (ALIKE_FROM_ONE_SENDER if example.sender == mail.sender else ALIKE):
            applies |= example.applies
    return [name for name in labels if applies.get(name)]


def relabel(context: MailContext, mail: Mail, labels: Iterable[str], just_once: bool) -> None:
    wanted, known = set(labels), context.labels
    if unknown := sorted(wanted - known.keys() - set(mail.labels)):
        raise InputError(f"There is no label {unknown[0]!r}. The labels are: {', '.join(known) or 'none'}.")
    if mail.vector and not (just_once or mail.warnings):
        earlier = label_examples(context).get(mail.id)
        changed = {name: name in wanted for name in wanted ^ set(mail.labels)}
        applies = (earlier.applies if earlier else {}) | changed
        label_examples(context).put(LabelExample(id=mail.id, sender=mail.sender, vector=mail.vector, applies=applies))
    context.mails.update(mail.id, labels=[name for name in dict.fromkeys([*known, *mail.labels]) if name in wanted])


def label_examples(context: MailContext) -> Table[LabelExample]:
    return context.storage.table("label_examples", LabelExample)
