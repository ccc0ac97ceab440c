"""The mail subgraph: sort a mail, then plan, review and act until it is done."""

import json
import operator
from dataclasses import replace
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, AnyMessage, ToolCall, ToolMessage
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from typing_extensions import TypedDict

from agent.context import Context
from agent.errors import InputError
from agent.mail.approvals import read_answer, request_for
from agent.mail.bookings import is_about_a_booked_meeting
from agent.mail.case import Case, Step, case_of, open_call
from agent.mail.controls import MeetingControl, week_details
from agent.mail.edits import read_with_edits, with_edits
from agent.mail.learning.lessons import keep_lesson, record
from agent.mail.noting import note_arrival
from agent.mail.planning import next_call, with_earlier_mail, with_reading
from agent.mail.tools.owner import Done
from agent.mail.tools.registry import as_tool, tool_named
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail
from agent.mail.triage.sorting import sort_mail
from agent.mail.writing.reflection import Revision, mendable, reflection_loop, review_draft
from agent.reflection.critics import Check


class MailState(TypedDict):
    mail_id: str
    run: str
    steps: Annotated[list[AnyMessage], operator.add]  # tool calls and their results
    classification: str
    reason: str
    details: dict[str, Any]  # for the card of the call under review
    problem: str  # why the last answer could not be used
    approved: dict[str, Any]  # the arguments that `act` will use
    outcome: str


def triage(state: MailState, runtime: Runtime[Context]) -> Command[Literal["plan", "review", "__end__"]]:
    """Sort the mail into respond, notify or ignore."""
    context, mail = runtime.context, _case(state, runtime).mail
    if not mail.classification:  # a moved mail has its class already
        mail = context.mails.update(mail.id, **note_arrival(context, mail, sort_mail(context, mail)))
        mail = with_earlier_mail(context, mail)
        if mail.classification == "ignore" and is_about_a_booked_meeting(context, mail):
            mail = context.mails.update(mail.id, classification="notify", reason="It is about a booked meeting.")
    update = {"classification": mail.classification, "reason": mail.reason}
    if state["steps"]:  # a fork starts at the pause that it was taken from
        return Command(goto="review", update=update)
    return Command(goto="__end__" if mail.classification == "ignore" else "plan", update=update)


def plan(state: MailState, runtime: Runtime[Context]) -> Command[Literal["reflect", "review", "act"]]:
    """Choose the next tool call. A reply is checked before the owner sees it."""
    case, call = next_call(_case(state, runtime))
    call = with_edits(case, call)
    if not isinstance(call, WriteEmail):
        return Command(goto="review" if call.answers else "act", update=_propose(case, call))
    checks = review_draft(call.draft(case))
    if mendable(checks) and not case.mail.is_by_hand:
        return Command(goto="reflect", update={"approved": call.args, "details": _details(case, call, checks)})
    return Command(goto="review", update=_propose(case, call, checks))


def reflect(state: MailState, runtime: Runtime[Context]) -> Command[Literal["review"]]:
    """Have a reply rewritten while there are objections, and keep its best version."""
    case, call = _case(state, runtime), WriteEmail.of(state["approved"])
    checks = [Check(**check) for check in state["details"]["checks"]]
    revision = Revision(call.draft(case), {call.content: checks})
    content = reflection_loop.invoke({"messages": [("user", case.mail.subject)]}, context=revision)["messages"][-1].text
    call = call.model_copy(update={"content": str(content)})
    update = _propose(case, call, revision.checks(call.content))
    update["details"] = state["details"] | {"checks": update["details"]["checks"]}  # the engine's choices stay
    return Command(goto="review", update=update)


def review(state: MailState, runtime: Runtime[Context]) -> Command[Literal["review", "act", "read_feedback", "plan"]]:
    """Pause for the owner. On their answer this node runs again from its top, so it must not send anything."""
    context, case, (call_id, call) = runtime.context, _case(state, runtime), open_call(state["steps"])
    answers = interrupt(request_for(case, as_tool(context, call), state.get("problem", "")))
    answer = answers[0] if isinstance(answers, list) and answers else answers
    try:  # `Assistant` has recorded the decision before it resumes; LangGraph's server has not
        decision = context.decisions.get(call_id) or record(
            context, read_answer(case, as_tool(context, call), call_id, answer)
        )
    except InputError as error:
        return Command(goto="review", update={"problem": str(error)})
    if decision.lesson == "pending" and decision.answer != "response":
        context.learn_later(decision.id)
    if decision.answer in ("accept", "edit"):
        return Command(goto="act", update={"approved": decision.final, "problem": ""})
    context.agenda.release(case.run)  # the proposal was not approved, so its time slot is freed
    if decision.answer == "ignore":
        ignored = _result(call_id, ends_mail=tool_named(context, call["name"]).ignoring_ends_mail)
        return Command(goto="plan", update={"steps": [ignored], "problem": ""})
    if decision.control:
        understood = MeetingControl.model_validate(decision.control).as_feedback(case)
        clicked = {"understood": understood.model_dump(mode="json", exclude_defaults=True)}
        picked = _result(call_id, **clicked, args=decision.final or call["args"])
        return Command(goto="plan", update={"steps": [picked], "problem": ""})
    said = _result(call_id, feedback=decision.feedback, args=decision.final or call["args"])
    return Command(goto="read_feedback", update={"steps": [said], "problem": ""})


def read_feedback(state: MailState, runtime: Runtime[Context]) -> Command[Literal["plan"]]:
    """Work out what the owner's words change on this mail, and what they teach."""
    context, case, results = runtime.context, with_reading(_case(state, runtime)), []
    while step := _unread(case):
        with keep_lesson(context, step.id) as learn:
            earlier = replace(case, mail=case.mail.addressed, steps=case.steps[: case.steps.index(step)])
            feedback = read_with_edits(earlier, step)
            learn(feedback.model_copy(update={"not_understood": ""}))  # the next card shows those words
        understood = feedback.model_dump(mode="json", exclude={"lasting"}, exclude_defaults=True)
        results.append(_result(step.id, understood=understood))
        case = case_of(context, case.mail, case.run, [*state["steps"], *results])
    return Command(goto="plan", update={"steps": results})


def act(state: MailState, runtime: Runtime[Context]) -> Command[Literal["plan", "read_feedback", "__end__"]]:
    """Carry out the call, with the owner's edits."""
    context, case, (call_id, call) = runtime.context, _case(state, runtime), open_call(state["steps"])
    tool = as_tool(context, {**call, "args": state["approved"]})
    result = tool.run(case, call_id)
    if "outcome" in result:
        result["outcome"] = context.outbox.outcome(call_id, result["outcome"])
    result |= {"args": state["approved"], "ends_mail": tool.ends_mail and "outcome" in result}
    update = {"steps": [_result(call_id, **result)]}
    if not isinstance(tool, Done):
        return Command(goto="read_feedback" if _unread(case) else "plan", update=update)
    approved = [step for step in case.steps if step.was_done and tool_named(context, step.tool).answers]
    done = [context.outbox.outcome(step.id, step.result["outcome"]) for step in approved]  # one may have gone since
    return Command(goto="__end__", update={**update, "outcome": " · ".join(done) or result["outcome"]})


def _case(state: MailState, runtime: Runtime[Context]) -> Case:
    if not (mail := runtime.context.mails.get(state["mail_id"])):
        raise InputError("That mail is no longer in the inbox.")
    return case_of(runtime.context, mail, state["run"], state["steps"])


def _propose(case: Case, call: Tool, checks: list[Check] | None = None) -> dict[str, Any]:
    # The id is the same if a crash repeats this step. It also names the approval and the outgoing message.
    tool_call = ToolCall(name=call.name, args=call.args, id=f"{case.run}-{len(case.steps)}")
    message = AIMessage(call.confirmation if isinstance(call, ScheduleMeeting) else "", tool_calls=[tool_call])
    return {"steps": [message], "details": _details(case, call, checks or []), "approved": call.args}


def _details(case: Case, call: Tool, checks: list[Check]) -> dict[str, Any]:
    """What the approval card shows.

    If the owner's feedback was not followed, the passed checks are hidden, because they would suggest that it was.
    """
    said = next((step for step in reversed(case.steps) if tool_named(case.context, step.tool).answers), None)
    not_applied = ""
    if said and said.feedback:
        is_unchanged = (said.tool, said.args) == (call.name, call.args) and not said.understood.rules
        not_applied = said.understood.not_understood or (said.feedback if is_unchanged else "")
    shown = [check.model_dump() for check in checks if not (not_applied and check.passed)]
    week = week_details(case) if "response" in call.answers and call.name not in case.context.tools else {}
    return call.details(case) | week | {"checks": shown, "not_applied": not_applied}


def _result(call_id: str, /, **result: Any) -> ToolMessage:
    return ToolMessage(json.dumps(result, ensure_ascii=False), tool_call_id=call_id)


def _unread(case: Case) -> Step | None:
    """Feedback that has not been read yet. A thread that an older Steward paused may hold some from earlier steps."""
    return next((step for step in case.steps if step.feedback and "understood" not in step.result), None)


builder = StateGraph(MailState, context_schema=Context)
builder.add_node(triage).add_node(plan).add_node(reflect).add_node(review).add_node(read_feedback).add_node(act)
mail_graph = builder.add_edge(START, "triage").compile(name="mail")
