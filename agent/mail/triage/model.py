"""Triage by a language model, in one small call."""

from agent.engines.builtin.triage.classifier import load_classifier
from agent.engines.builtin.triage.owner_rules import ANYONE, find_matches, overrule
from agent.engines.builtin.triage.signals import EVIDENCE
from agent.engines.builtin.triage.sorting import by_form
from agent.mail.message import Email
from agent.mail.triage.verdict import Verdict
from agent.memory.preferences import Preferences
from agent.models.embedder import Vector
from agent.models.language import LanguageModel
from agent.models.prompts import quoted, read_prompt
from agent.settings import Settings

MAX_REASON = 300


class ModelTriager:
    def __init__(self, model: LanguageModel, settings: Settings, preferences: Preferences) -> None:
        self._model, self._settings, self._preferences = model, settings, preferences

    def sort(self, email: Email, vector: Vector) -> Verdict:
        """Code enforces what the owner said about this sender. The rest is the model's to weigh."""
        reading = load_classifier().read(email, vector, self._settings.owner_address, self._settings.owner_name)
        held = self._preferences.current("triage")
        matches = find_matches(held, email, vector, reading.kind(), reading.chances["respond"] > 0.5)
        binding = [match for match in matches if match.closeness > ANYONE or match.is_floor]
        decided = [match.verdict for match in binding if not match.is_floor]
        return overrule(
            decided[-1] if decided else by_form(email) or self._ask(email, vector, reading.signals), binding
        )

    def _ask(self, email: Email, vector: Vector, signals: set[str]) -> Verdict:
        preferences = self._preferences.relevant(["triage"], vector, email.sender)
        system = read_prompt(__file__, "triage").format(
            owner=self._settings.owner, preferences="\n".join(f"- {p.text}" for p in preferences) or "(none)"
        )
        evidence = dict.fromkeys(words for signal, words in EVIDENCE.items() if signal in signals)
        parts = [
            quoted("From", email.author, 200),
            quoted("To", ", ".join(email.to), 300),
            quoted("Subject", email.subject, 200),
            quoted("Text", email.latest_text, 2500),
            *([f"The headers tell the owner: {'; '.join(evidence)}."] if evidence else []),
        ]
        verdict = self._model.ask(Verdict, system, "\n".join(parts), _has_reason)
        return verdict.model_copy(update={"reason": " ".join(verdict.reason.split())[:MAX_REASON]})


def _has_reason(verdict: Verdict) -> None:
    if not verdict.reason.strip():
        raise ValueError("The reason is empty.")
