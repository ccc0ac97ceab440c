import pytest

from agent.engines.builtin.replies.letter import split_letter
from tests.support.mail import raw_mail, respond


class Owner:
    """Works through one mail at a time, on the built-in engine."""

    def __init__(self, assistant):
        self.assistant, self.count = assistant, 0

    def gets(self, text, subject="Hello", **headers):
        self.count += 1
        [self.mail] = self.assistant.receive(raw_mail(subject, text, Message_ID=f"<{self.count}@q.example>", **headers))
        self.assistant.correct(self.mail.id, "respond", just_once=True)
        return self

    def answers(self, answer, just_once=False):
        self.assistant.decide(self.card.id, answer, just_once=just_once)
        self.assistant.wait()
        return self

    def says(self, words, **edits):
        return self.answers({**respond(words), "edits": edits})

    @property
    def card(self):
        return next((card for card in self.assistant.pending() if card.mail_id == self.mail.id), None)

    @property
    def labels(self):
        return [choice.label for choice in self.card.choices]

    @property
    def body(self):
        assert self.card.action == "write_email"
        return split_letter(self.card.args["content"]).body

    @property
    def learned(self):
        return [text for decision in self.assistant.context.decisions.all() for text in decision.learned]


@pytest.fixture
def owner(assistant):
    return Owner(assistant)
