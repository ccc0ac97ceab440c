"""The final message of a turn: streamed as it is written, or sent through the judge first."""

from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from agent.chat.turn import Reply, Turn
from agent.reflection.critics import as_critic, as_writer
from agent.reflection.judge import NOT_JUDGED, Judge, objections
from agent.reflection.loop import create_reflection_graph
from agent.runtime.notes import note


def write_answer(turn: Turn) -> AIMessage:
    details: dict[str, Any] = {"learned": turn.learned, "tools": [call.tool for call, _ in turn.steps]}
    if final := next((finding for _, finding in turn.steps if finding.final), None):
        reply, details = Reply([final.text], original=True), details | final.details
    elif turn.context.settings.judge_chat and turn.context.judge:
        reply, details["objections"] = _judged(turn, turn.context.judge)
    else:
        reply = turn.context.chat_agent.answer(turn, [])
    pieces = []
    for piece in reply.pieces:
        note("token", piece)
        pieces.append(piece)
    details = {"memories": reply.memories, "repeats": not reply.original} | details
    return AIMessage("".join(pieces).strip(), additional_kwargs={"details": details})


def _judged(turn: Turn, judge: Judge) -> tuple[Reply, list[str]]:
    """The best answer and its open objections. Nothing streams meanwhile, since a draft may yet be replaced."""
    replies: dict[str, Reply] = {}
    failures: dict[str, list[str]] = {}

    def write(messages: list[AnyMessage]) -> str:
        note("progress", "Revising the answer" if replies else "Writing an answer")
        reply = turn.context.chat_agent.answer(turn, messages[1:])
        replies[text := "".join(reply.pieces)] = reply
        return text

    def criticise(messages: list[AnyMessage]) -> list[str]:
        note("progress", "Checking the answer")
        text = str(messages[-1].text)
        held = [p.text for id in replies[text].memories if (p := turn.context.preferences.table.get(id))]
        known = [*held, *(finding.text for _, finding in turn.steps), *(str(m.text) for m in turn.history[-3:-1])]
        found = objections(judge.review("\n".join([turn.text, "What the assistant knew:", *known]), text))
        # A judge that failed has not approved, but a rewrite would not mend that.
        failures[text] = [objection for objection in found if objection.startswith(NOT_JUDGED)]
        return [] if failures[text] else found

    loop = create_reflection_graph(as_writer(write), as_critic(criticise))
    result = loop.invoke({"messages": [HumanMessage(turn.text)]})
    best = str(result["messages"][-1].text)
    return Reply([best], replies[best].memories, replies[best].original), result["objections"] or failures[best]
