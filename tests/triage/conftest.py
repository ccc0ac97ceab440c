from datetime import UTC, datetime

import pytest

from agent.engines.builtin.triage.sorting import BuiltinTriager
from agent.engines.builtin.triage.written_rules import rule_from_words
from agent.mail.message import Mail
from agent.mail.reading.mime import read_message
from agent.mail.triage.corrections import correction
from agent.mail.triage.verdict import mail_vector
from agent.memory.preferences import Origin, Preferences
from agent.models.embedder import pack
from agent.settings import Settings
from agent.storage.workspace import open_storage

NOW = datetime(2027, 3, 2, 9, tzinfo=UTC)
OWNER = "Tess Okoro <tess@quarry.example>"


class MailRunner:
    """The real triager and preferences, fed with real messages."""

    origin = Origin(summary="A test")

    def __init__(self, embed):
        self.embed = embed
        self.settings = Settings(owner=OWNER)
        self.preferences = Preferences(open_storage(""), embed, lambda: NOW)
        self.triager = BuiltinTriager(self.settings, self.preferences)

    def sort(self, subject, body, sender="Dana Roth <dana@acme.example>", to=OWNER, headers=""):
        head = f"From: {sender}\nTo: {to}\nSubject: {subject}\n{headers}".strip()
        if "Content-Type" not in head:
            head += "\nContent-Type: text/plain; charset=utf-8"
        email = read_message(f"{head}\n\n{body}".encode())
        vector = mail_vector(email, self.embed)
        verdict = self.triager.sort(email, vector)
        return Mail(**dict(email), **dict(verdict), received_at=NOW, vector=pack(vector))

    def correct(self, mail, classification):
        return self.preferences.learn(correction(mail, classification, self.preferences), self.origin)

    def write(self, text, replaces=""):
        return self.preferences.learn(rule_from_words(text).model_copy(update={"replaces": replaces}), self.origin)


@pytest.fixture
def desk(embed):
    return MailRunner(embed)
