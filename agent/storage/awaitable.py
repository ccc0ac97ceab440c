"""The async half of LangGraph's saver and store, which `ainvoke` and `astream` need.

Nodes are synchronous and call the same saver, so each async method runs its synchronous twin on a thread.
"""

from asyncio import to_thread
from collections.abc import AsyncIterator, Iterable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.store.base import BaseStore, Op, Result


class AwaitableSaver(BaseCheckpointSaver[str]):
    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await to_thread(self.get_tuple, config)

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for saved in await to_thread(list, self.list(config, **options)):
            yield saved

    async def aput(self, *args: Any, **options: Any) -> RunnableConfig:
        return await to_thread(self.put, *args, **options)

    async def aput_writes(self, *args: Any, **options: Any) -> None:
        await to_thread(self.put_writes, *args, **options)

    async def adelete_thread(self, thread_id: str) -> None:
        await to_thread(self.delete_thread, thread_id)


class AwaitableStore(BaseStore):
    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await to_thread(self.batch, ops)
