"""The public API. docs/api.md lists the methods that will stay; the others serve Steward's own pages."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from datetime import datetime
from email.message import EmailMessage
from functools import partial
from typing import Any, Literal, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool

from agent.chat.turn import details_of
from agent.context import real_time
from agent.dining.findings import Source as RestaurantSource
from agent.dining.places import Recommendation
from agent.engines import Engine
from agent.errors import ServiceError, describe
from agent.feature import Action, Feature
from agent.follow_ups.feature import follow_ups as follow_ups_feature
from agent.follow_ups.items import FollowUp
from agent.follow_ups.nudges import start_nudge
from agent.follow_ups.tracking import follow_ups
from agent.graph import compiled
from agent.mail.case import Case
from agent.mail.hooks import changes_from
from agent.mail.message import Approval, Email, Mail, MailOrigin
from agent.mail.senders.bulk import start_ignoring, start_unsubscribing
from agent.mail.senders.known import trust
from agent.mail.triage.labels import relabel
from agent.mail.writing.draft import Draft
from agent.memory.conversation import Entry
from agent.memory.preferences import Preference
from agent.memory.rules import Classification
from agent.plugins import Plugins
from agent.runtime.background import Background
from agent.runtime.batches import Source, admit_source, advance_all, cancel_all, supersede
from agent.runtime.deleting import delete_mail, finish_deleting
from agent.runtime.forgetting import forget
from agent.runtime.history import ImportedHistory, import_history
from agent.runtime.mail_runner import MailRunner
from agent.runtime.migration import migrate
from agent.runtime.moves import move_too, undo_lesson
from agent.runtime.retention import drop_old_traces
from agent.runtime.traces import Run, execute
from agent.runtime.turns import WINDOW, LiveTurn, stream_turn, take_turn
from agent.settings import Settings
from agent.storage.profile import with_profile
from agent.storage.records import new_id
from agent.storage.workspace import open_storage
from agent.wiring import AppContext

RECENT = 500  # mails to which a new lesson is offered


class Assistant:
    """One owner's mail, approvals and memory, over one compiled graph. Safe to call from several threads."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        now: Callable[[], datetime] | None = None,
        chat_model: BaseChatModel | None = None,
        engine: Engine | None = None,
        tools: Sequence[Action | BaseTool | Callable[..., Any]] = (),
        checks: Sequence[Callable[[Draft], str | None]] = (),
        sources: Sequence[RestaurantSource] = (),
        prompts: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
        features: Sequence[Feature] = (),
    ) -> None:
        settings = settings or Settings.load()
        self.plugins = Plugins(chat_model, engine, tools, checks, sources, prompts or {}, labels or {}, features)
        self._storage, self._now = open_storage(settings.workspace), now or real_time
        self.background = Background()
        self.model_calls_left: int | None = None  # a hosted demo gives each visitor a budget
        self.conversation_id = new_id()
        self._imports: list[ImportedHistory] = []
        self.turn: LiveTurn | None = None
        self._stranded: dict[str, str] = {}
        try:
            self.configure(with_profile(settings, self._storage))
            if settings.workspace:
                migrate(self.runner)
        except Exception:
            self.close()
            raise
        if settings.workspace:
            self.background.start("batch", self._recover)

    def configure(self, settings: Settings) -> None:
        """Use other settings from now on, with the same mail and memory."""
        self.context = AppContext(settings, self._storage, self._now, self.learn_later, self._spend, self.plugins)
        self.graph = compiled(lambda: self.context)
        self.runner = MailRunner(self.graph, self.context, self._stranded)

    # Mail

    def receive(self, source: Source) -> list[Mail]:
        """Run each mail to its first pause or its end. One that cannot be read has the status "unreadable"."""
        with self.background.in_hand():
            return self.advance(self.admit(source))

    def import_history(self, source: Source) -> ImportedHistory:
        """Keep past mail, and learn from what the owner sent. None of it is sorted or answered."""
        return import_history(self.context, source, ImportedHistory())

    def start_import(self, source: Source | None, days: int = 0) -> tuple[ImportedHistory, Future[ImportedHistory]]:
        """Import on a worker thread, from a file or else from the mailbox. The first result shows the progress."""
        self._imports.append(progress := ImportedHistory())
        return progress, self.background.start("click", import_history, self.context, source, progress, days)

    def admit(self, source: Source, name: str = "", origin: MailOrigin = "upload") -> list[Mail]:
        """Read a source into the inbox, without sorting it yet."""
        return admit_source(self.runner, source, name, origin)

    def advance(self, mails: Sequence[Mail]) -> list[Mail]:
        """Run each mail with the status "working" to its next pause."""
        with self.background.in_hand():
            return advance_all(self.runner, mails)

    def cancel(self) -> None:
        """Stop the work on mail. Each unfinished mail is kept as failed, for `retry`."""
        cancel_all(self.context)

    def take_in(self, email: Email, origin: MailOrigin) -> Mail:
        """Receive one mail from a mailbox. After a crash the mailbox hands it over again, which is harmless."""
        [mail] = self.runner.admit([email], origin)
        return supersede(self.runner, self.runner.advance(mail.id))

    def withdraw(self, mail_id: str, why: str) -> bool:
        return self.runner.withdraw(mail_id, why)

    def retry(self, *mail_ids: str) -> list[Mail]:
        """Try failed mails again. What was already approved is not asked or sent again."""
        with self.runner.watching(mail_ids):
            return self.advance([self.runner.retry(mail_id) for mail_id in mail_ids])

    def redraft(self, *mail_ids: str) -> None:
        """Plan mails afresh in their class, with memory and settings as they are now.

        Once the model server is plainly down, the rest keep the drafts that they have.
        """
        with self.background.in_hand():
            for mail_id in mail_ids:
                self.runner.restart(mail_id)
                if self.runner.met_outage(self.runner.advance(mail_id)):
                    return

    def undecided(self) -> list[Mail]:
        """Waiting or recent mail on which the owner has made no decision yet."""
        table = self.context.mails
        ids, waiting = table.ids(), set(table.ids(status="waiting"))
        ids = [*(id for id in ids[:-RECENT] if id in waiting), *ids[-RECENT:]]
        decided = {decision.mail_id for decision in self.context.decisions.where(mail_id=ids)}
        return table.get_all(id for id in ids if id not in decided)

    def pending(self) -> list[Approval]:
        """The approvals that wait for the owner, oldest first."""
        self.runner.release_stranded()
        waiting = [mail.approval for mail in self.context.mails.where(status="waiting") if mail.approval]
        return sorted(waiting, key=lambda approval: approval.order)

    def decide(self, approval_id: str, answer: dict[str, Any], *, just_once: bool = False) -> None:
        """Answer an approval, and return when its mail has reached the next pause. `just_once` teaches nothing."""
        with self.background.in_hand():
            self.start_deciding(approval_id, answer, just_once=just_once)()

    def start_deciding(self, approval_id: str, answer: dict[str, Any], *, just_once: bool) -> Callable[[], Mail]:
        """Check and record an answer at once, and return the slow part, which a page runs on a worker thread."""
        return partial(self.runner.advance, self.runner.decide(approval_id, answer, just_once))

    def case(self, mail: Mail) -> Case:
        return self.runner.case(mail)

    def release_stranded(self) -> None:
        self.runner.release_stranded()

    @property
    def stranded(self) -> int:
        """How many mails failed while the workspace could not record it."""
        return len(self.runner.stranded)

    def sent(self) -> list[EmailMessage]:
        """What was approved, oldest first."""
        return [outgoing.message for outgoing in self.context.outbox.table.scan()]

    def correct(self, mail_id: str, classification: Classification, *, just_once: bool = False) -> None:
        """Move a mail to another class, and learn from that unless `just_once`."""
        with self.background.in_hand():
            self.runner.move(mail_id, classification, just_once)
            self.runner.advance(mail_id)

    def move_too(self, decision_id: str, mails: Iterable[Mail], classification: Classification) -> None:
        move_too(self.runner, decision_id, mails, classification)

    def undo(self, decision_id: str) -> None:
        undo_lesson(self.runner, decision_id)

    def relabel(self, mail_id: str, labels: Iterable[str], *, just_once: bool = False) -> None:
        """Give a mail these labels and no others, and learn from that unless `just_once`."""
        relabel(self.context, self.runner.mail(mail_id), labels, just_once)

    def search(self, query: str, limit: int = 10) -> list[Mail]:
        """Received, sent and imported mail, best first. A query may hold "a phrase", from:someone and to:someone."""
        return self.context.archive.search(query, limit)

    def thread(self, mail_id: str) -> list[Mail]:
        """The mails of this one's thread, oldest first, with the owner's own."""
        return self.context.archive.thread(mail_id)

    def trust(self, mail_id: str) -> None:
        """Clear the warnings of a mail that the owner has checked, and plan it afresh if it still waits."""
        trust(self.context, self.runner.mail(mail_id))
        mail = self.runner.mail(mail_id)
        if follow_ups_feature in self.context.features:  # a mail with a warning opened no follow-up
            self.context.mails.update(mail_id, **changes_from(follow_ups_feature, "after_sort", self.context, mail))
        if mail.status == "waiting" and not self.runner.case(mail).steps:
            self.redraft(mail_id)

    # Follow-ups and senders

    def follow_ups(self) -> list[FollowUp]:
        """What the owner waits for, has promised or has due, the earliest date first."""
        return follow_ups(self.context)

    def nudge(self, follow_up_id: str) -> Mail:
        """Draft a reminder to whoever owes the owner an answer. It waits for approval."""
        return self.runner.advance(start_nudge(self.context, follow_up_id).id)

    def ignore_sender(self, address: str) -> None:
        """Ignore this sender's mail from now on, and their notifications that still wait."""
        for mail in start_ignoring(self.context, address):
            self.runner.restart(mail.id, classification="ignore", reason="You ignored this sender.")
            self.runner.advance(mail.id)

    def unsubscribe(self, address: str) -> Mail:
        """Draft the message that this sender's List-Unsubscribe header asks for. It waits for approval."""
        return self.runner.advance(start_unsubscribing(self.context, address).id)

    def delete_mail(self, mail_ids: Iterable[str], with_lessons: bool = False) -> int:
        """Delete received, sent or imported mail from Steward alone, and give how many mails went."""
        return delete_mail(self.context, mail_ids, with_lessons)

    # Memory

    def preferences(self) -> list[Preference]:
        return self.context.preferences.current()

    def remember(self, role: str, text: str) -> Entry:
        return self.context.conversation.add(role, text, self.conversation_id)

    def recall(self, query: str, limit: int = 5) -> list[Entry]:
        return self.context.conversation.search(query, limit)

    def recent(self, limit: int = 5) -> list[Entry]:
        return self.context.conversation.recent(limit)

    def forget(self, id: str) -> None:
        forget(self.context, id)

    def learn_later(self, decision_id: str) -> None:
        self.background.start("learning", self._learn, decision_id)

    # Conversation

    def chat(self, text: str) -> str:
        return str(self._take(LiveTurn("chat", text)).text)

    def stream_chat(self, text: str) -> Iterator[str]:
        """Like `chat`, but gives the reply piece by piece as it is written."""
        return stream_turn(self._take, LiveTurn("chat", text), self.background)

    def recommend(self, text: str) -> Recommendation:
        answer = self._take(LiveTurn("dining", text))
        return Recommendation.model_validate(answer.additional_kwargs["details"]["recommendation"])

    def start_turn(
        self, kind: Literal["chat", "dining"], text: str, chosen: dict[str, Any] | None = None
    ) -> Future[None]:
        """Answer a message on a worker thread, which a click cannot interrupt. `self.turn` shows its progress."""
        self.turn = turn = LiveTurn(kind, text, chosen)

        def take() -> None:
            try:
                self._take(turn)
            except Exception as error:
                turn.error = describe(error)
            turn.done = True

        return self.background.start("click", take)

    def new_conversation(self) -> None:
        self.conversation_id, self.turn = new_id(), None

    # Lifetime

    def wait(self) -> None:
        """Finish background work."""
        self.background.wait()

    def close(self) -> None:
        """Finish background work and other threads' calls, and release the workspace."""
        for progress in self._imports:  # a long import can be resumed, so nobody has to wait for it
            progress.is_stopped = True
        self.background.close()
        self._storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, turn: LiveTurn) -> AIMessage:
        conversation = self.conversation_id
        with self.background.in_hand(), self._storage.lock(f"conversation-{conversation}"):
            earlier = self.context.conversation.recent(WINDOW, conversation)
            answer = take_turn(self.graph, self.context, turn, earlier, conversation)
        if errand := details_of(answer).get("errand"):
            self.runner.advance(errand)
        return answer

    def _learn(self, decision_id: str) -> None:
        with self._storage.lock("deleting"):  # or the lesson's trace could outlive its mail
            if decision := self.context.decisions.get(decision_id):
                mail = self.runner.mail(decision.mail_id)
                run = Run(kind="learning", title=mail.subject, at=self._now(), mail_id=mail.id)
                execute(self.graph.copy({"checkpointer": None}), self.context, run, {"decision_id": decision_id})

    def _recover(self) -> None:
        """Finish the work that a crash interrupted."""
        finish_deleting(self.context)
        self.context.outbox.recover()
        # Mail comes first, since the graph reads the feedback that a lesson needs.
        self.advance(self.context.mails.where(status="working"))
        for decision_id in self.context.decisions.ids(lesson="pending"):
            self.learn_later(decision_id)
        drop_old_traces(self.context)

    def _spend(self) -> None:
        with self._storage.lock("model-budget"):
            if self.model_calls_left == 0:
                raise ServiceError("This demo's model calls are used up. Switch to the built-in engine in Settings.")
            if self.model_calls_left is not None:
                self.model_calls_left -= 1
