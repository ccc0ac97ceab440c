import asyncio

import pytest
from langgraph.types import Command

from tests.support.mail import ACCEPT

MAIL = {"author": "Ines <ines@quarry.example>", "subject": "Lease", "email_thread": "Could you review it by Friday?"}


@pytest.mark.parametrize("kind", ["memory", "sqlite", "postgres"])
def test_the_graph_pauses_and_resumes_under_asyncio(make_assistant, new_workspace, kind):
    assistant = make_assistant(workspace=new_workspace(kind))
    assistant.wait()
    graph, context, config = assistant.graph, assistant.context, {"configurable": {"thread_id": "one"}}

    async def use():
        [pause] = (await graph.ainvoke({"email_input": MAIL}, config, context=context))["__interrupt__"]
        assert (pause.value[0]["action_request"]["action"], assistant.sent()) == ("write_email", [])
        assert (await graph.aget_state(config, subgraphs=True)).tasks[0].state.next == ("review",)

        resumed = graph.astream(Command(resume={pause.id: [ACCEPT]}), config, context=context, subgraphs=True)
        nodes = [node async for _, update in resumed for node in update]
        assert (nodes[:2], len(assistant.sent())) == (["review", "act"], 1)
        assert [state.values["outcome"] async for state in graph.aget_state_history(config, limit=1)] == ["Replied"]
        assert len(await graph.store.asearch(("steward", "outbox"))) == 1

        await graph.checkpointer.adelete_thread("one")
        notes = graph.astream({"messages": ["Hello"]}, config, context=context, stream_mode="values")
        assert [state async for state in notes][-1]["messages"][-1].type == "ai"

    asyncio.run(use())
