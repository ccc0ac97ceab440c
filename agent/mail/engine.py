"""The six judgements that the mail graph needs from an engine. The engine proposes, and code checks and acts."""

from abc import abstractmethod
from typing import Protocol

from agent.mail.case import Case, Step
from agent.mail.context import MailContext
from agent.mail.decisions import Feedback, PreferenceChanges
from agent.mail.learning.correction import Correction
from agent.mail.message import Mail
from agent.mail.readings import Reading, Verdict
from agent.mail.tools.tool import Tool
from agent.mail.writing.draft import Draft


class MailEngine(Protocol):
    def sort(self, context: MailContext, mail: Mail) -> Verdict:
        """Classify a mail. If the result is a whole `Reading`, the mail is not read a second time."""
        return self.read_mail(context, mail)

    @abstractmethod
    def read_mail(self, context: MailContext, mail: Mail) -> Reading:
        """Read a mail in its thread."""

    @abstractmethod
    def next_step(self, case: Case) -> Tool:
        """Choose one tool call, given the mail, its reading and the steps so far."""

    def rewrite(self, draft: Draft, objections: str) -> str:
        """Rewrite a draft to meet the objections. An engine that cannot do so returns the text unchanged."""
        return draft.content

    @abstractmethod
    def read_feedback(self, case: Case, step: Step) -> Feedback:
        """Read what the owner said about the call in `step`. The case holds the steps before it."""

    @abstractmethod
    def read_edit(self, context: MailContext, correction: Correction) -> PreferenceChanges:
        """Say what the owner's edit to a proposal's words teaches."""


def mail_engine(context: MailContext) -> MailEngine:
    return context.engine
