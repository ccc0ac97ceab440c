"""Seeded random days of an owner, over a real workspace, while the model and the mail server come and go."""

from collections import Counter
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from agent import Action, Assistant, InputError, Settings
from agent.mail.learning.lessons import undo
from agent.runtime.restoring import restore_workspace
from agent.storage.backup import back_up
from agent.views.approvals import ApprovalsView
from tests.support.mail import ACCEPT, IGNORE, NOW, OWNER, edit, raw_mail, respond, step
from tests.support.model_server import Raw
from tests.support.smtp import hang_up

TEXTS = [
    "Could you review the contract draft by Friday?",
    "Could we meet next week for 30 minutes to go over the roadmap?",
    "Which region does the staging cluster run in?",
    "The nightly build passed. This is an automated message.",
]
FEEDBACK = ["Shorter and less formal.", "I like meetings after 2pm.", "Sign off with Cheers.", "Mind the tide tables."]
MODEL_FAULTS = [Raw(status=401), Raw(status=500), Raw("{not JSON"), Raw('{"step": ', finish_reason="length")]
any_of_them = st.integers(0, 30)


async def refuse(_server):
    return "451 Try again later"


model_states = st.none() | st.sampled_from(MODEL_FAULTS)
server_states = st.sampled_from([None, refuse, hang_up])


def next_step(prompt):
    if "schedule_meeting:" in prompt and "write_email:" not in prompt:
        return step("schedule_meeting", subject="Roadmap")
    return step("write_email", content="Hi,\n\nThank you. I'll come back to you by Friday.\n\nNoor")


def pick(items, number):
    return items[number % len(items)]


class Owner(RuleBasedStateMachine):
    """Keeps its own account of what was received, approved and taught, and holds Steward to it."""

    def __init__(self, workspace, model, smtp, seen):
        super().__init__()
        self.model, self.smtp, self.seen = model, smtp, seen
        self.settings = Settings(owner=OWNER, timezone="UTC", workspace=workspace, **smtp.settings)
        self.received, self.decided, self.memories = {}, [], []
        self.replies, self.invitations = Counter(), Counter()
        smtp.envelopes.clear()
        self.weather(None, None)
        self.filed, self.may_file, self.typed = Counter(), Counter(), {}
        self.open(self.settings)

    def open(self, settings):
        def file_away(subject: str):
            self.filed[subject] += 1
            if self.smtp.on_data is hang_up:
                raise ConnectionResetError

        tool = Action(file_away, suggest=lambda mail: {"subject": mail.subject} if "nightly" in mail.text else None)
        self.assistant = Assistant(settings, now=lambda: NOW, tools=[tool])
        self.assistant.wait()

    @initialize(with_model=st.booleans(), model=model_states, server=server_states)
    def start(self, with_model, model, server):
        self.reopen(with_model)
        for text in TEXTS[:2]:
            self.receive(text)
        self.weather(model, server)
        self.approve(0, changed=True)

    @rule(model=model_states, server=server_states)
    def weather(self, model, server):
        self.model.script("MailReading", model or {"classification": "respond", "reason": "It asks for something."})
        self.model.script("NextStep", model or next_step)
        self.model.script("FeedbackReading", model or {})
        self.model.script("PreferenceEdits", model or {})
        self.smtp.on_data = server

    @rule(text=st.sampled_from(TEXTS))
    def receive(self, text):
        number = len(self.received)
        raw = raw_mail(f"Matter {number}", f"Hi Noor,\n\n{text}\n\nKim", f"Kim <kim{number}@quarry.example>")
        [mail] = self.assistant.receive(raw)
        self.received[mail.id] = raw

    @rule(number=any_of_them)
    def receive_again(self, number):
        before = self.assistant.pending()
        self.assistant.receive(pick(list(self.received.values()), number))
        assert self.assistant.pending() == before

    @precondition(lambda self: self.assistant.pending())
    @rule(number=any_of_them, changed=st.booleans())
    def approve(self, number, changed):
        approval = pick(self.assistant.pending(), number)
        args = approval.args
        if approval.action == "write_email":
            content = args["content"] + "\nFair winds" * changed
            self.decide(approval, edit(content=content))
            self.replies[args["to"], content.strip()] += 1
        elif approval.action == "schedule_meeting":
            self.decide(approval, edit(subject="Catch-up") if changed else ACCEPT)
            self.invitations[args["attendees"][0], f"Invitation: {'Catch-up' if changed else args['subject']}"] += 1
        else:
            self.may_file.update([args["subject"]] if approval.action == "file_away" else [])
            self.decide(approval, respond("Frankfurt") if approval.action == "Question" else ACCEPT)

    @precondition(lambda self: self.assistant.pending())
    @rule(number=any_of_them, answer=st.sampled_from([IGNORE, *map(respond, FEEDBACK)]))
    def object_to(self, number, answer):
        approval = pick(self.assistant.pending(), number)
        self.decide(approval, answer if approval.action not in ("file_away", "confirm_tool") else IGNORE)

    @precondition(lambda self: self.assistant.pending())
    @rule(number=any_of_them)
    def type_words(self, number):
        approval = pick(self.assistant.pending(), number)
        self.typed[approval.id] = approval.mail_id, f"Words for {approval.id}"
        ApprovalsView(self.assistant).save_text(approval, "words", self.typed[approval.id][1])

    @precondition(lambda self: self.assistant.pending())
    @rule(number=any_of_them)
    def back_up_approve_and_restore(self, number):
        """What was carried out after the backup is not offered again."""
        workspace, settings = self.settings.workspace, self.assistant.settings
        back_up(workspace, file := Path(workspace).with_name(uuid4().hex))
        approval, done, account = pick(self.assistant.pending(), number), self.done(), (self.replies, self.invitations)
        self.replies, self.invitations, memories = self.replies.copy(), self.invitations.copy(), [*self.memories]
        self.approve(number, changed=False)
        was_carried_out = self.done() != done
        self.assistant.close()
        restore_workspace(workspace, file)
        self.open(settings)
        self.decided.pop()
        self.memories = memories
        if was_carried_out:
            assert approval.mail_id not in [it.mail_id for it in self.assistant.pending()]
            self.seen["restored"] += 1
        else:
            self.replies, self.invitations = account

    def done(self):
        return len(self.assistant.sent()), self.filed.total()

    def decide(self, approval, answer):
        self.typed.pop(approval.id, None)
        self.memories.append((approval.id, self.memory()))
        self.assistant.decide(approval.id, answer)
        self.assistant.wait()
        self.decided.append(approval.id)

    @precondition(lambda self: self.decided)
    @rule(number=any_of_them)
    def decide_again(self, number):
        with pytest.raises(InputError, match="already been decided"):
            self.assistant.decide(pick(self.decided, number), ACCEPT)

    @rule(number=any_of_them, to=st.sampled_from(["respond", "notify", "ignore"]))
    def correct(self, number, to):
        mail, before = pick(self.assistant.context.mails.all(), number), self.memory()
        self.assistant.correct(mail.id, to)
        self.assistant.wait()
        assert self.assistant.context.mails.get(mail.id).classification == to
        if mail.classification != to:
            self.memories.append((self.assistant.context.decisions.all()[-1].id, before))

    @precondition(lambda self: self.memories)
    @rule()
    def undo(self):
        decision_id, before = self.memories.pop()
        self.seen["lesson undone"] += self.memory() != before
        undo(self.assistant.context, decision_id)
        assert self.memory() == before

    @rule()
    def retry(self):
        """Every Retry button, and a truthful answer wherever the result of a send is unknown."""
        context = self.assistant.context
        self.assistant.retry(*self.received)
        for outgoing in context.outbox.table.all():
            if outgoing.state == "unknown":
                context.outbox.resolve(outgoing.id, outgoing.message["Message-ID"] in self.message_ids())
            if context.outbox.table.get(outgoing.id).state == "refused":
                context.outbox.retry(outgoing.id)

    @rule(with_model=st.booleans())
    def reopen(self, with_model):
        before = self.assistant.pending(), self.memory()
        self.assistant.close()
        self.open(self.settings.changed(base_url=self.model.url * with_model))
        assert (self.assistant.pending(), self.memory()) == before

    @invariant()
    def nothing_is_sent_unapproved_or_twice(self):
        assert len(set(self.message_ids())) == len(self.smtp.envelopes)
        assert self.delivered() <= self.replies + self.invitations

    @invariant()
    def no_tool_runs_unapproved_and_no_words_are_lost(self):
        assert self.filed <= self.may_file
        for mail_id, words in self.typed.values():
            assert words in self.assistant.runner.mail(mail_id).model_dump_json()

    @invariant()
    def no_mail_is_lost(self):
        context = self.assistant.context
        mails = context.mails.all()
        assert [mail.id for mail in mails] == list(self.received)
        assert {mail.status for mail in mails} <= {"waiting", "done", "failed"}
        assert [mail.id for mail in mails if mail.status == "waiting" and not mail.approval] == []
        assert not any("fault of its own" in mail.outcome for mail in mails)
        self.seen.update([*(mail.status for mail in mails), *(each.state for each in context.outbox.table.all())])

    def teardown(self):
        """Once both servers are well, Retry finishes everything, and exactly what was approved has arrived."""
        with self.assistant:
            self.weather(None, None)
            self.retry()
            assert "failed" not in {mail.status for mail in self.assistant.context.mails.all()}
            assert self.delivered() == self.replies + self.invitations

    def memory(self):
        preferences = {(p.id, p.text, p.scope, repr(p.rule)) for p in self.assistant.preferences()}
        return preferences, {answer.id for answer in self.assistant.context.answers.table.all()}

    def message_ids(self):
        return [message["Message-ID"] for message in self.smtp.messages]

    def delivered(self):
        def gist(message):
            return message["Subject"] if message.is_multipart() else message.get_content().replace("\r\n", "\n").strip()

        arrived = zip(self.smtp.envelopes, self.smtp.messages, strict=True)
        return Counter((to, gist(message)) for envelope, message in arrived for to in envelope.rcpt_tos)


def test_an_owner_s_days(tmp_path_factory, model_server, smtp):
    seen = Counter()  # no shrinking, which would take many minutes against real servers
    run_state_machine_as_test(
        lambda: Owner(tmp_path_factory.mktemp("owner") / "workspace", model_server, smtp, seen),
        settings=settings(
            max_examples=20, stateful_step_count=25, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        ),
    )
    assert {"failed", "sent", "refused", "unknown", "lesson undone", "restored"} <= (
        +seen
    ).keys()  # the faults really came up
