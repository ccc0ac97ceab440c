"""The Engine interface. An engine understands language, and the rest of Steward checks what it proposes and acts."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from pydantic import BaseModel

from agent.memory.preferences import Preference, Proposal
from agent.memory.rules import Rule, Topic
from agent.readings import Ask as Ask
from agent.readings import Reading as Reading
from agent.readings import Risk as Risk
from agent.readings import RiskKind as RiskKind
from agent.readings import Skim as Skim
from agent.readings import Verdict as Verdict
from agent.reflection.critics import Check
from agent.scheduling.requests import MeetingRequest

if TYPE_CHECKING:
    from langchain_core.messages import AnyMessage

    from agent.chat.turn import Call, DraftAnswer, Facts, MessageReading, Reply, Turn
    from agent.context import Context
    from agent.dining.places import Place
    from agent.dining.steps import DiningRequest, Earlier, FinalAnswer, Search, Situation
    from agent.mail.case import Case, Step
    from agent.mail.follow_ups import FollowUp
    from agent.mail.learning.correction import Correction
    from agent.mail.message import Mail
    from agent.mail.tools.tool import Tool
    from agent.mail.tools.write_email import WriteEmail
    from agent.mail.writing.draft import Draft


class SentText(BaseModel):
    """The owner's own words in a message that they sent."""

    text: str
    at: datetime
    has_files: bool = False


class Commitment(BaseModel):
    quote: str
    due: date | None = None


class SentReading(BaseModel):
    asks: list[Commitment] = []
    promises: list[Commitment] = []
    delivers: bool = False  # it hands something over, or reports it done


class PreferenceChanges(BaseModel):
    """The preferences to add and to retire."""

    add: list[Proposal] = []
    retire: list[str] = []  # the ids of preferences


class Feedback(BaseModel):
    """The meaning of the owner's feedback on a proposal. Every field except `lasting` applies to this one mail only."""

    wants_no_reply: bool = False
    declines_meeting: bool = False
    meeting: MeetingRequest | None = None  # the whole request as the owner wants it, if they changed it
    title: str = ""
    guests: list[str] = []
    rules: list[Rule] = []  # these apply at once, whether or not they are also learned
    answer: str = ""  # the text of the reply, for an engine that does not word it
    lasting: PreferenceChanges = PreferenceChanges()
    not_understood: str = ""


class Engine(ABC):
    """Every judgement that needs an understanding of language. An engine keeps no state of its own."""

    # Mail

    def sort(self, context: Context, mail: Mail) -> Verdict:
        """Classify a mail. If the result is a whole `Reading`, the mail is not read a second time."""
        return self.read_mail(context, mail)

    @abstractmethod
    def read_mail(self, context: Context, mail: Mail) -> Reading:
        """Read a mail in its thread."""

    def skim(self, context: Context, mail: Mail) -> Skim:
        """Find the deadline and the risky requests of a mail that has just been sorted. This must be cheap."""
        return mail.reading or Skim()

    def read_sent(self, context: Context, texts: Sequence[SentText]) -> list[SentReading]:
        """Find what the owner asked for and promised, with one reading for each text."""
        return [SentReading() for _ in texts]

    def write_nudge(self, context: Context, item: FollowUp) -> str:
        """Write a short reminder of an unanswered request. By default, this only repeats the request."""
        return item.what

    @abstractmethod
    def next_step(self, case: Case) -> Tool:
        """Choose one tool call, given the mail, its reading and the steps so far."""

    def use_tool(self, case: Case) -> Tool | None:
        """Choose a call of one of the owner's own tools, to come before the mail is shown or answered."""
        return next((call for tool in case.context.tools.values() if (call := tool.suggest(case))), None)

    def check_draft(self, draft: Draft) -> list[Check]:
        """Check a draft in ways that need its language. Steward adds the checks that do not."""
        return []

    def rewrite(self, draft: Draft, objections: str) -> str:
        """Rewrite a draft to meet the objections. An engine that cannot do so returns the text unchanged."""
        return draft.content

    @abstractmethod
    def read_feedback(self, case: Case, step: Step) -> Feedback:
        """Read what the owner said about the call in `step`. The case holds the steps before it."""

    @abstractmethod
    def read_edit(self, context: Context, correction: Correction) -> PreferenceChanges:
        """Say what the owner's edit to a reply's text, or to an invitation's title, teaches."""

    @abstractmethod
    def read_preference(self, context: Context, topic: Topic, text: str) -> list[Proposal]:
        """Read a preference that the owner typed. The first proposal keeps their words."""

    def kind_names(self, context: Context, mail: Mail) -> list[str]:
        """What an owner may call this kind of mail, such as "newsletters". A sorting rule's topic matches these too."""
        return []

    def rules_in(self, preference: Preference) -> list[Rule]:
        """Extract rules from a sorting preference that is stored only as text.

        An engine whose `sort` reads that text itself returns none.
        """
        return []

    # Chat

    @abstractmethod
    def read_message(self, context: Context, history: list[AnyMessage]) -> MessageReading:
        """The facts that the owner's last message keeps, replaces or ends, and the tools that it needs first."""

    @abstractmethod
    def read_changes(self, context: Context, history: list[AnyMessage]) -> Facts:
        """Read only the facts in the last message. This is for restaurant requests, which use no chat tool."""

    @abstractmethod
    def read_facts(self, context: Context, text: str) -> list[Proposal]:
        """The background and dining preferences in a text typed on the Memory page, or none if it is not understood."""

    @abstractmethod
    def next_tool(self, turn: Turn) -> Call | None:
        """Another tool to use, given every result so far, or None to answer."""

    @abstractmethod
    def answer(self, turn: Turn, rejected: DraftAnswer | None = None) -> Reply:
        """The answer and its sources. `rejected` is an earlier try, with the judge's objections."""

    def answer_shape(self, question: str) -> re.Pattern[str] | None:
        """What a sentence must hold to answer this question, such as a sum of money. None if the engine reads them."""
        return None

    @abstractmethod
    def write_mail(self, case: Case, about: str) -> WriteEmail:
        """Word the new mail that an errand asks for. If the case has steps, revise it as the owner said."""

    # Restaurants

    @abstractmethod
    def read_wish(
        self, context: Context, said: list[str], cards: list[Place], earlier: Earlier | None = None
    ) -> DiningRequest:
        """What the owner wants to eat after the last of their messages.

        `cards` are the places on the screen, the pick first, and `earlier` is what the search controls hold.
        """

    @abstractmethod
    def choose_place(self, context: Context, situation: Situation) -> Search | FinalAnswer:
        """Another search, or an answer that names a pick among the places found."""
