"""Scoring triage on labelled mail, before and after learning."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from agent.context import Context
from agent.engines import Verdict
from agent.errors import InputError
from agent.mail.message import Mail
from agent.mail.reading.mime import read_message
from agent.mail.triage.corrections import class_preference
from agent.mail.triage.evaluation import Confusion, Labelled
from agent.mail.triage.sorting import mail_vector, verdict_on
from agent.memory.preferences import Origin
from agent.memory.rules import Classification
from agent.models.embedder import pack
from agent.samples.inbox import sample_mails
from agent.workshop.sandbox import sandbox

Miss = tuple[Labelled, Verdict]


class Comparison(NamedTuple):
    before: Confusion
    after: Confusion
    misses: list[Miss]  # after learning
    corrections: int


def sample_cases(context: Context) -> list[Labelled]:
    """The samples with their own labels, except that one which the owner has moved is labelled as moved."""
    moved: dict[str, Classification] = {}
    for decision in context.decisions.all():
        if decision.moved_to and (mail := context.mails.get(decision.mail_id)):
            moved[mail.message_id] = decision.moved_to
    samples = sample_mails(context.now().astimezone(context.settings.zone), context.settings)
    cases = [Labelled(read_message(raw), label, "") for raw, label in samples]
    return [case._replace(label=moved.get(case.email.message_id, case.label)) for case in cases]


def score(cases: Sequence[Labelled], context: Context) -> tuple[Confusion, list[Miss]]:
    """Sort each case as its own owner, with the preferences of `context`."""
    owners = {case.owner for case in cases}
    contexts = {owner: sandbox(context, True, owner=owner or context.settings.owner) for owner in owners}

    def sort(case: Labelled) -> Verdict:
        return verdict_on(contexts[case.owner], case.email)

    with ThreadPoolExecutor(context.settings.concurrency) as pool:
        results = list(zip(cases, pool.map(sort, cases), strict=True))
    confusion = Confusion((case.label, verdict.classification) for case, verdict in results)
    return confusion, [(case, verdict) for case, verdict in results if verdict.classification != case.label]


def compare(cases: Sequence[Labelled], real: Context, practise: bool) -> Comparison:
    """Default memory against the owner's.

    With `practise`, the mistakes on every other mail are first corrected, and only the rest are scored.
    """
    if len(cases) > real.settings.max_mails:
        raise InputError(f"Bring at most {real.settings.max_mails:,} labelled mails.")
    learned = sandbox(real, with_memory=True)
    practice, test = (cases[1::2], cases[::2]) if practise else ([], cases)
    mistakes = score(practice, learned)[1]
    for case, verdict in mistakes:
        vector = pack(mail_vector(case.email, real.embed))
        mail = Mail(**dict(case.email), received_at=real.now(), vector=vector, classification=verdict.classification)
        learned.preferences.learn(class_preference(learned, mail, case.label), Origin(summary="Practice"))
    return Comparison(score(test, sandbox(real, with_memory=False))[0], *score(test, learned), len(mistakes))
