"""A draft is checked, and rewritten while there are objections, before the owner sees it."""

from dataclasses import dataclass, replace

from langchain_core.messages import AnyMessage
from langgraph.runtime import get_runtime

from agent.errors import ServiceError
from agent.mail import meeting
from agent.mail.writing.checks import check_draft
from agent.mail.writing.draft import Draft
from agent.models.prompts import quoted
from agent.reflection.critics import Check, as_critic, as_writer
from agent.reflection.judge import NOT_JUDGED
from agent.reflection.loop import create_reflection_graph


def review_draft(draft: Draft) -> list[Check]:
    """The checks in code and, if the owner has turned it on, the judge's verdicts."""
    case, context = draft.case, draft.case.context
    if not (context.judge and context.settings.judge_drafts):
        return check_draft(draft)
    event = meeting.booked(case)
    facts = [
        *(quoted("The owner said", step.feedback, 500) for step in case.steps if step.feedback),
        *(
            quoted(f"Result of {step.tool}", step.result["result"], 500)
            for step in case.steps
            if "result" in step.result
        ),
        *([f"Booked: {event.start:%A %d %B %H:%M} to {event.end:%H:%M}"] if event else []),
        *(f"Free to offer: {offer:%A %d %B %H:%M}" for offer in meeting.offers(case)),
    ]
    task = quoted(f"Reply as {context.settings.owner_name} to this mail", case.mail.latest_text, 2500)
    return [*check_draft(draft), *context.judge.review("\n".join([task, *facts]), draft.content)]


def mendable(checks: list[Check]) -> list[str]:
    """The objections that a rewrite could fix. A failed call to the judge is not one of them."""
    return [it.objection for it in checks if not (it.passed or it.is_for_owner or it.objection.startswith(NOT_JUDGED))]


@dataclass
class Revision:
    """The loop's context: the first draft, and the checks on each version so that none is judged twice."""

    first: Draft
    checked: dict[str, list[Check]]

    def checks(self, content: str) -> list[Check]:
        if content not in self.checked:
            self.checked[content] = review_draft(replace(self.first, content=content))
        return self.checked[content]


def _write(messages: list[AnyMessage]) -> str:
    first = get_runtime(Revision).context.first
    if len(messages) == 1:
        return first.content
    draft, critique = replace(first, content=str(messages[-2].text)), messages[-1].text
    try:
        return first.case.context.engine.rewrite(draft, critique)
    except ServiceError:
        return draft.content  # the owner still gets a draft, with its objections in sight


def _criticise(messages: list[AnyMessage]) -> list[str]:
    return mendable(get_runtime(Revision).context.checks(str(messages[-1].text)))


reflection_loop = create_reflection_graph(as_writer(_write), as_critic(_criticise))
