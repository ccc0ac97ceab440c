"""Triage with no language model: a fitted classifier, under the owner's rules and corrections."""

from datetime import tzinfo
from typing import TYPE_CHECKING

from agent.engines import Verdict
from agent.engines.builtin.times.requests import find_meeting_request
from agent.engines.builtin.triage.classifier import Prediction, load_classifier
from agent.engines.builtin.triage.owner_rules import find_matches, is_withdrawn, overrule
from agent.engines.builtin.triage.reasons import describe, explain
from agent.engines.builtin.triage.sentences import own_words
from agent.engines.builtin.triage.signals import CROWD, EVIDENCE, GROUP, is_foreign
from agent.mail.message import Email, Mail
from agent.mail.triage.sorting import by_form, gist
from agent.memory.rules import Classification
from agent.models.embedder import unpack
from agent.runtime.notes import note

if TYPE_CHECKING:
    from agent.context import Context

# Mail is ignored only when that is likelier than not and it is bulk mail or unlikely to want an answer.
SURE_TO_IGNORE = 0.5
MAY_NEED_ANSWER = 0.1
MAY_PROPOSE_A_TIME = 0.1


def sort(context: "Context", mail: Mail) -> Verdict:
    settings, held, vector = context.settings, context.preferences.current("triage"), unpack(mail.vector)
    prediction = load_classifier().read(mail, vector, settings.owner_address, settings.owner_name)
    usual = by_form(mail) or _by_language(mail, prediction)
    if not usual:
        usual = _as_meeting(mail, prediction, settings.zone) or _by_meaning(prediction)
        kind = prediction.kind() if usual.classification == prediction.likeliest else "meeting"
        if usual.classification != "notify" and is_withdrawn(kind, held):
            description = describe(prediction) if usual.classification == prediction.likeliest else ""
            reason = f"Looks like {description or 'a kind of mail'} that your preferences no longer cover."
            usual = Verdict(classification="notify", reason=reason)
    matches = find_matches(held, mail, vector, prediction.kind(), usual.classification == "respond")
    if matches:
        note("memory read", "\n".join(match.verdict.reason for match in matches))
    return overrule(usual, matches)


def _as_meeting(mail: Mail, prediction: Prediction, zone: tzinfo) -> Verdict | None:
    """A personal mail that proposes a time may read like news: "Let's do Friday at 3"."""
    is_personal = prediction.signals.isdisjoint(CROWD | GROUP)
    if not is_personal or prediction.likeliest != "notify" or prediction.chances["respond"] < MAY_PROPOSE_A_TIME:
        return None
    request = find_meeting_request(mail.subject, own_words(mail), mail.sent_at, zone)
    if request and request.windows:
        return Verdict(classification="respond", reason="Looks like a request to meet, with a time proposed.")
    return None


def choose(prediction: Prediction) -> Classification:
    respond, notify, ignore = (prediction.chances[name] for name in ("respond", "notify", "ignore"))
    is_bulk = not prediction.signals.isdisjoint(("unsubscribe header", "discussion list"))
    if ignore >= SURE_TO_IGNORE and (respond < MAY_NEED_ANSWER or is_bulk):
        return "ignore"
    return "respond" if respond > max(notify, ignore) else "notify"


def _by_language(email: Email, prediction: Prediction) -> Verdict | None:
    text = gist(email)
    if not is_foreign(text):
        return None
    if any(mark in text for mark in "?？؟") and prediction.signals.isdisjoint(EVIDENCE):
        return Verdict(classification="respond", reason="It is not in English, but seems to ask you a question.")
    return Verdict(classification="notify", reason="It is not in English, which is all the built-in engine reads.")


def _by_meaning(prediction: Prediction) -> Verdict:
    classification = choose(prediction)
    return Verdict(classification=classification, reason=explain(prediction, classification))
