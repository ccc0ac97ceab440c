"""Triage with no language model: a fitted classifier, under the owner's rules and corrections."""

from datetime import UTC, datetime

from agent.engines.builtin.times.requests import find_meeting_request
from agent.engines.builtin.triage.classifier import Reading, load_classifier
from agent.engines.builtin.triage.owner_rules import find_matches, is_withdrawn, overrule
from agent.engines.builtin.triage.reasons import describe, explain
from agent.engines.builtin.triage.sentences import own_words
from agent.engines.builtin.triage.signals import CROWD, EVIDENCE, GROUP, is_foreign
from agent.mail.message import Email
from agent.mail.triage.verdict import Verdict, gist
from agent.memory.preferences import Preferences
from agent.memory.rules import Classification
from agent.models.embedder import Vector
from agent.runtime.notes import note
from agent.settings import Settings

# Mail is ignored only when that is likelier than not and it is bulk mail or unlikely to want an answer.
SURE_TO_IGNORE = 0.5
MAY_NEED_ANSWER = 0.1
MAY_PROPOSE_A_TIME = 0.1


class BuiltinTriager:
    def __init__(self, settings: Settings, preferences: Preferences) -> None:
        self._owner = settings.owner_address, settings.owner_name
        self._zone, self._preferences = settings.zone, preferences

    def sort(self, email: Email, vector: Vector) -> Verdict:
        held = self._preferences.current("triage")
        reading = load_classifier().read(email, vector, *self._owner)
        usual = by_form(email) or _by_language(email, reading)
        if not usual:
            usual = self._as_meeting(email, reading) or _by_meaning(reading)
            kind = reading.kind() if usual.classification == reading.likeliest else "meeting"
            if usual.classification != "notify" and is_withdrawn(kind, held):
                description = describe(reading) if usual.classification == reading.likeliest else ""
                reason = f"Looks like {description or 'a kind of mail'} that your preferences no longer cover."
                usual = Verdict(classification="notify", reason=reason)
        matches = find_matches(held, email, vector, reading.kind(), usual.classification == "respond")
        if matches:
            note("memory read", "\n".join(match.verdict.reason for match in matches))
        return overrule(usual, matches)

    def _as_meeting(self, email: Email, reading: Reading) -> Verdict | None:
        """A personal mail that proposes a time may read like news: "Let's do Friday at 3"."""
        is_personal = reading.signals.isdisjoint(CROWD | GROUP)
        if not is_personal or reading.likeliest != "notify" or reading.chances["respond"] < MAY_PROPOSE_A_TIME:
            return None
        request = find_meeting_request(email.subject, own_words(email), email.date or datetime.now(UTC), self._zone)
        if request and request.windows:
            return Verdict(classification="respond", reason="Looks like a request to meet, with a time proposed.")
        return None


def by_form(email: Email) -> Verdict | None:
    """The verdict on mail whose format says what it is."""
    if email.kind == "bounce":
        return Verdict(classification="notify", reason="A mail of yours could not be delivered.")
    if email.calendar:
        if "METHOD:REQUEST" in email.calendar.upper():
            return Verdict(classification="respond", reason="A calendar invitation that waits for your answer.")
        if any(f"METHOD:{method}" in email.calendar.upper() for method in ("CANCEL", "REPLY", "COUNTER")):
            return Verdict(classification="notify", reason="News of a calendar event.")
    return None


def choose(reading: Reading) -> Classification:
    respond, notify, ignore = (reading.chances[name] for name in ("respond", "notify", "ignore"))
    is_bulk = not reading.signals.isdisjoint(("unsubscribe header", "discussion list"))
    if ignore >= SURE_TO_IGNORE and (respond < MAY_NEED_ANSWER or is_bulk):
        return "ignore"
    return "respond" if respond > max(notify, ignore) else "notify"


def _by_language(email: Email, reading: Reading) -> Verdict | None:
    text = gist(email)
    if not is_foreign(text):
        return None
    if any(mark in text for mark in "?？؟") and reading.signals.isdisjoint(EVIDENCE):
        return Verdict(classification="respond", reason="It is not in English, but seems to ask you a question.")
    return Verdict(classification="notify", reason="It is not in English, which is all the built-in engine reads.")


def _by_meaning(reading: Reading) -> Verdict:
    classification = choose(reading)
    return Verdict(classification=classification, reason=explain(reading, classification))
