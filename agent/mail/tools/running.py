"""Runs one of the owner's tools on a thread of its own, so that one that hangs, blocks or exits harms nothing else."""

import asyncio
import threading
import time
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import Any

import httpx
from langchain_core.messages import ToolCall
from langchain_core.tools import BaseTool

from agent.errors import ServiceError
from agent.models.waiting import GLANCE, new_loop, raise_if_stopped

BLOCKED_AFTER = 1.0  # seconds
# After one of these, a request may well have arrived.
CUT_OFF = (
    *(ConnectionResetError, ConnectionAbortedError, BrokenPipeError, TimeoutError, EOFError, SystemExit),
    *(httpx.ReadError, httpx.ReadTimeout, httpx.WriteError, httpx.WriteTimeout, httpx.RemoteProtocolError),
)

_loops: list[asyncio.AbstractEventLoop] = []
_choosing = threading.Lock()


class NoResult(ServiceError):
    """A tool neither answered nor said that it failed, so it may have acted."""


def call_tool(tool: BaseTool, call: ToolCall, seconds: float) -> Any:
    """The tool's answer. Raises NoResult if it is cut off, is cancelled or takes too long, and else what it raises."""
    is_async = getattr(tool, "func", True) is None
    running = asyncio.run_coroutine_threadsafe(_awaited(tool, call), _loop()) if is_async else _started(tool, call)
    deadline = time.monotonic() + seconds
    try:
        while not wait([running], GLANCE).done:
            raise_if_stopped()
            if time.monotonic() > deadline:
                raise ServiceError(f"It gave no answer in {seconds:g} seconds, the limit in STEWARD_TOOL_TIMEOUT")
    except ServiceError as why:
        running.cancel()
        raise NoResult(str(why).partition(". ")[0]) from None
    if (error := running.exception()) and _was_cut_off(error):
        raise NoResult(f"It was cut off ({type(error).__name__})") from error
    return running.result()


async def _awaited(tool: BaseTool, call: ToolCall) -> Any:
    try:
        return await tool.ainvoke(call)
    except (SystemExit, asyncio.CancelledError) as error:  # the first would end the loop
        raise EOFError from error


def _started(tool: BaseTool, call: ToolCall) -> Future[Any]:
    result: Future[Any] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(tool.invoke(call))
        except BaseException as error:
            result.set_exception(error)

    # Not a pool's thread: Python would wait for that at exit.
    threading.Thread(target=copy_context().run, args=(run,), name="steward-tool", daemon=True).start()
    return result


def _loop() -> asyncio.AbstractEventLoop:
    """Async tools share a loop, since they may share a client. If one of them blocks it, the others get a new one."""
    with _choosing:
        ping = [asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop) for loop in _loops]
        if not wait(ping, BLOCKED_AFTER).done:
            _loops[:] = [new_loop("steward-tools")]
        return _loops[0]


def _was_cut_off(error: BaseException | None) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return any(map(_was_cut_off, error.exceptions))
    if error is None or isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return False
    is_from_mcp = type(error).__module__.partition(".")[0] in ("mcp", "anyio")  # a tool's own failure comes as a result
    return is_from_mcp or isinstance(error, CUT_OFF) or _was_cut_off(error.__cause__ or error.__context__)
