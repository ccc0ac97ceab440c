"""From an agent's answer to a recommendation, through the reflection loop."""

from langchain_core.messages import AnyMessage, HumanMessage

from agent.dining.answers import compose, footnotes
from agent.dining.checks import check_answer, pick_of
from agent.dining.places import Recommendation
from agent.dining.steps import DiningAgent, FinalAnswer, Situation
from agent.errors import ServiceError
from agent.reflection.critics import as_critic, as_writer
from agent.reflection.loop import create_reflection_graph
from agent.runtime.notes import note


def recommendation(answer: FinalAnswer, situation: Situation, agent: DiningAgent) -> Recommendation:
    """The phone number and address always come from the pick's own listing, whatever the agent wrote."""
    if situation.places:
        note("progress", "Checking each fact against the sources")
    answer, rewritten = _settle(answer, situation, agent)
    pick = pick_of(answer, situation)
    return Recommendation(
        answer="\n\n".join([" ".join(answer.answer.split()), *footnotes(situation)]),
        phone_number=pick.phone if pick else "",
        address=pick.address if pick else "",
        places=sorted(situation.places, key=lambda place: place is not pick),
        searches=[result.label for result in situation.results],
        memory_used=situation.memory_used if situation.results else [],
        failures=situation.best.failures if situation.best else [],
        checks=check_answer(answer, situation) if pick else [],
        rewritten=rewritten,
    )


def _settle(answer: FinalAnswer, situation: Situation, agent: DiningAgent) -> tuple[FinalAnswer, bool]:
    """An answer that is safe to show, and whether it had to be composed from the sources instead."""
    composed = compose(situation)
    if situation.results and not situation.places:
        return composed, False  # why nothing was found is known to code, and not to a model

    def write(messages: list[AnyMessage]) -> str:
        if len(messages) == 1:
            return answer.model_dump_json()
        note("progress", "Asking for an answer that keeps to the sources")
        return agent.revise(situation, answer, messages[-1].text).model_dump_json()

    def objections(messages: list[AnyMessage]) -> list[str]:
        checks = check_answer(FinalAnswer.model_validate_json(messages[-1].text), situation)
        return [check.objection for check in checks if not check.passed]

    if answer == composed and not situation.places:
        return composed, False
    loop = create_reflection_graph(as_writer(write), as_critic(objections), max_rounds=2)
    try:
        outcome = loop.invoke({"messages": [HumanMessage(situation.said[-1])]})
    except ServiceError:
        return composed, True
    if outcome["objections"]:
        return composed, answer != composed
    return FinalAnswer.model_validate_json(outcome["messages"][-1].text), False
