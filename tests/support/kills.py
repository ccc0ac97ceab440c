"""The fault run: an owner works through an inbox, and Steward is killed again and again at random moments.

A round has its own workspace and accounts. Each life is a fork of this process, which has the models loaded
already. It opens the workspace and carries on, until it finishes the round or gets SIGKILL.
"""

import json
import multiprocessing
import random
import signal
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from agent import Assistant, Settings
from agent.runtime.sync import sync_once
from tests.support.dovecot import SENT, Account
from tests.support.letters import ADVERT, MEETING, NOW, OWNER, REVIEW, letter
from tests.support.smtp import SmtpServer

ANSWER = "It is kept in the north barn."
FEEDBACK = {"harvest": "Keep my meetings to 30 minutes.", "contract": 'Always sign off with "Warm regards".'}
INBOX = [MEETING, REVIEW, ADVERT, letter("press", "Hi Robin,\r\n\r\nWhere do we keep the cider press?\r\n\r\nAna")]
MOST_LIVES = 60


@dataclass
class Outcome:
    kills: int = 0
    rounds: int = 0
    approvals: int = 0
    lessons: int = 0
    messages: int = 0
    asked: int = 0  # sends whose result was unknown, so that the owner had to say
    faults: dict = field(default_factory=lambda: {"approval": [], "lesson": [], "message": []})


def run_kills(kills, seed, dovecot, new_workspace, folder):
    """Play rounds until Steward has been killed `kills` times, and compare each with an undisturbed one."""
    chance, outcome = random.Random(seed), Outcome()
    for _ in range(2):  # the first loads the models, and the second shows how long a round takes
        with Round(dovecot, new_workspace(), folder) as calm:
            started = time.monotonic()
            calm.work()
            seconds, expected = time.monotonic() - started, calm.result()
    assert expected["lesson"] and len(expected["message"]) >= 4, "the round should teach and send"
    while outcome.kills < kills:
        with Round(dovecot, new_workspace(), folder) as round:
            for _ in range(MOST_LIVES):
                if outcome.kills == kills or not round.killed_after(chance.uniform(0, seconds / 2)):
                    break
                outcome.kills += 1
            round.finish(outcome, expected)
    return outcome


class Round:
    def __init__(self, dovecot, workspace, folder):
        self.account, self.smtp = Account(dovecot), SmtpServer(dovecot.certificate)
        self.diary = Path(folder, f"{self.account.name}.jsonl")  # what the owner saw and was told
        self.settings = Settings(
            owner=OWNER, timezone="UTC", workspace=workspace, **{**self.smtp.settings, **self.account.settings}
        )

    def __enter__(self):
        self.smtp.__enter__()
        for raw in INBOX:
            self.account.add(raw, NOW)
        return self

    def __exit__(self, *_):
        self.smtp.__exit__()

    def open(self):
        assistant = Assistant(self.settings, now=lambda: NOW)
        assistant.wait()
        return assistant

    def work(self):
        with self.open() as assistant, self.diary.open("ab", buffering=0) as diary:
            sync_once(assistant)
            while pending := assistant.pending():
                approval = pending[0]
                diary.write(json.dumps({"saw": approval.id, "args": approval.args}).encode() + b"\n")
                answer = _answer(assistant, approval)
                assistant.decide(approval.id, answer)
                diary.write(json.dumps({"decided": approval.id, "answer": answer["type"]}).encode() + b"\n")
            assistant.wait()
            sync_once(assistant)

    def killed_after(self, seconds):
        life = multiprocessing.get_context("fork").Process(target=self.work)
        life.start()
        life.join(seconds)
        life.kill()
        life.join()
        assert life.exitcode in (0, -signal.SIGKILL), "Steward failed by itself"
        return life.exitcode != 0

    def finish(self, outcome, expected):
        self.work()
        with self.open() as assistant:
            outbox, decisions = assistant.context.outbox, {d.id: d for d in assistant.context.decisions.all()}
            arrived = {message["Message-ID"].strip("<>") for message in self.smtp.messages}
            for unknown in [item for item in outbox.table.all() if item.state == "unknown"]:
                outcome.asked += 1
                if outbox.resolve(unknown.id, was_sent=unknown.message_id in arrived).state == "refused":
                    outbox.retry(unknown.id)
            sync_once(assistant)
        for entry in map(json.loads, self.diary.read_text().splitlines()):
            decision = decisions.get(entry.get("saw") or entry["decided"])
            kept = {"args": decision.proposed, "answer": decision.answer} if decision else {}
            if any(kept.get(key) != entry[key] for key in ("args", "answer") if key in entry):
                outcome.faults["approval"].append(entry)
        result = self.result()
        for kind, faults in outcome.faults.items():
            faults += [("lost", item) for item in expected[kind] - result[kind]]
            faults += [("extra", item) for item in result[kind] - expected[kind]]
        outcome.rounds += 1
        outcome.approvals += len(decisions)
        outcome.lessons += sum(decision.lesson == "learned" for decision in decisions.values())
        outcome.messages += len(self.smtp.envelopes)

    def result(self):
        """What must be the same however often Steward died."""
        with self.open() as assistant:
            subjects = {mail.id: mail.subject for mail in assistant.context.mails.all()}
            decisions = assistant.context.decisions.all()
            approvals = [(subjects[d.mail_id], d.action, d.answer) for d in decisions]
            approvals += [(mail.subject, mail.status, mail.outcome) for mail in assistant.context.mails.all()]
            lessons = [(p.text, len(p.history)) for p in assistant.preferences() if not p.is_default]
            lessons += [(subjects[d.mail_id], d.lesson, *d.learned) for d in decisions if d.lesson != "none"]
        messages = [("sent", str(message["Subject"])) for message in self.smtp.messages]
        messages += [("copy", str(message["Subject"])) for message in self.account.messages(SENT)]
        messages += [("flags", number, *sorted(flags)) for number, flags in enumerate(self.account.flags())]
        return {"approval": Counter(approvals), "lesson": Counter(lessons), "message": Counter(messages)}


def _answer(assistant, approval):
    """Feedback once on two of the mails, an answer to a question, and otherwise yes."""
    feedback = FEEDBACK.get(assistant.context.mails.get(approval.mail_id).subject)
    is_first = all(decision.mail_id != approval.mail_id for decision in assistant.context.decisions.all())
    if approval.action == "Question":
        return {"type": "response", "args": ANSWER}
    return {"type": "response", "args": feedback} if feedback and is_first else {"type": "accept"}
