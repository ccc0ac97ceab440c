from datetime import timedelta
from itertools import count

import pytest

from agent import Assistant, Settings
from tests.support.mail import NOW, OWNER, raw_mail

INES = "Ines Duarte <ines@quarry.example>"


class Week:
    """An assistant whose clock moves on with each mail."""

    def __init__(self, **settings):
        self.now, self._numbers = NOW, count()
        self.assistant = Assistant(Settings(owner=OWNER, timezone="UTC", **settings), now=lambda: self.now)
        self.context = self.assistant.context

    def letter(self, text, author=INES, subject="Survey", after=None, **headers):
        self.now += timedelta(minutes=1)
        usual = {"Date": self.now, "Message_ID": f"<{next(self._numbers)}@week.example>"}
        if after:
            subject, usual["References"] = f"Re: {after.subject}", " ".join([*after.references, after.message_id])
        return raw_mail(subject, text, author, **usual | headers)

    def receive(self, *args, **kwargs):
        [mail] = self.assistant.receive(self.letter(*args, **kwargs))
        return mail

    def write(self, text, to=INES, **kwargs):
        return self.receive(text, OWNER, To=to, **kwargs)

    def open(self, kind):
        return [item for item in self.assistant.follow_ups() if item.kind == kind]

    def wait(self, days):
        self.now += timedelta(days)


@pytest.fixture
def make_week():
    weeks = []
    yield lambda **settings: weeks.append(Week(**settings)) or weeks[-1]
    for week in weeks:
        week.assistant.close()


@pytest.fixture
def week(make_week):
    return make_week()
