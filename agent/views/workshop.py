"""The Workshop: traces, forks, the reflection lab, prompt trials and evaluation. Every trial runs in a sandbox."""

from dataclasses import replace
from typing import Any

from agent.mail.case import Case
from agent.mail.message import Mail
from agent.mail.writing.checks import check_draft
from agent.mail.writing.draft import Draft
from agent.reflection.critics import Check
from agent.reflection.lab import LabResult, answer_question, write_code
from agent.runtime.traces import Run
from agent.views.base import View
from agent.wiring import AppContext
from agent.workshop.cases import EvalCase, read_cases
from agent.workshop.drawing import as_dot
from agent.workshop.forks import (
    Course,
    Pause,
    answer_to,
    course_of,
    fork_mail,
    fork_turn,
    pauses,
    try_mail,
    try_message,
)
from agent.workshop.setups import Comparison, compare, named_setup, sample_cases, with_prompt


class WorkshopView(View):
    @property
    def version(self) -> object:
        """A value to compare with an earlier one. A trial's result holds until it changes."""
        return self.settings_version, self._context.preferences.table.revision

    # Traces and forks

    def runs(self, *kinds: str) -> list[Run]:
        """Those of these kinds, or all, newest first."""
        return [run for run in self._context.storage.table("runs", Run).all()[::-1] if not kinds or run.kind in kinds]

    def is_paused(self, run: Run) -> bool:
        mail = self.mail(run.mail_id)
        return bool(mail and mail.run == run.id and mail.status == "waiting")

    def drawing(self, run: Run | None) -> str:
        """The graph in Graphviz's language, with the run's steps marked."""
        return as_dot(tuple(self._context.features), run.steps if run else [], bool(run and self.is_paused(run)))

    def pauses(self, run: Run) -> list[Pause]:
        return pauses(self._context, run.id)

    def what_happened(self, run: Run, after: Pause | None) -> Course:
        return course_of(self._context, run, after) if run.kind == "mail" else answer_to(self._context, run)

    def fork_mail(self, run: Run, at: Pause | None, answer: dict[str, Any] | None, with_memory: bool) -> Course:
        return fork_mail(self._context, run, at, answer, with_memory)

    def fork_turn(self, run: Run, text: str, with_memory: bool) -> Course:
        return fork_turn(self._context, run, text, with_memory)

    # The reflection lab

    def check_draft(self, text: str, draft: str) -> list[Check]:
        mail = Mail(author="Jo <jo@example.com>", text=text, new_text=text, received_at=self.now)
        return check_draft(Draft(mail.sender, draft, Case(self._context, mail)))

    def answer_question(self, question: str, rounds: int) -> LabResult:
        model, judge = self._context.language_model, self._context.judge
        assert judge, "There is a judge whenever there is a model."
        return answer_question(model, judge, question, rounds)

    def write_code(self, task: str, rounds: int) -> LabResult:
        return write_code(self._context.language_model, task, rounds)

    # Evaluation, and trials of a prompt's old and new wording

    def cases(self, file: bytes | None = None) -> list[EvalCase]:
        """Those of a file, or else the samples."""
        return sample_cases(self._context) if file is None else read_cases(file, self.settings)

    def compare(self, file: bytes | None, left: str, right: str, practise: bool) -> Comparison:
        return compare(self.cases(file), named_setup(self._context, left), named_setup(self._context, right), practise)

    def prompt(self, name: str) -> str:
        return self._context.prompt(name)

    def try_on_message(self, name: str, wording: str, message: str) -> list[Course]:
        return [try_message(setup, message, name == "dining") for setup in self._old_and_new(name, wording)]

    def try_on_mail(self, name: str, wording: str, case: EvalCase) -> list[Course]:
        return [try_mail(setup, case) for setup in self._old_and_new(name, wording)]

    def try_on_cases(self, name: str, wording: str, file: bytes | None) -> Comparison:
        # The samples expect only a class, which no prompt but `read` can change.
        return compare(self.cases(file), *self._old_and_new(name, wording), always_draft=name != "read")

    def _old_and_new(self, name: str, wording: str) -> tuple[AppContext, AppContext]:
        old = self._context
        if name == "judge":
            old = replace(old, settings=old.settings.changed(judge_drafts=True))
        return old, with_prompt(old, name, wording)
