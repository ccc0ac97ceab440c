"""Requests run on another thread, and LangChain's callbacks and tracing must follow them there."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from langchain_core.callbacks import BaseCallbackHandler, get_usage_metadata_callback
from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableLambda

from agent import Settings
from agent.models.language import LanguageModel
from agent.runtime.doctor import Ready
from tests.support.model_server import READY

PROGRAM = """
from langchain_core.tracers.langchain import wait_for_all_tracers
from agent import Settings
from agent.models.language import LanguageModel
from agent.runtime.doctor import Ready
LanguageModel(Settings()).ask(Ready, "", "A question about herons.")
wait_for_all_tracers()
"""


def test_callbacks_see_every_call(model_server):
    model_server.script_all(READY)
    model, parents = LanguageModel(Settings(base_url=model_server.url, model="scripted")), []

    class Watcher(BaseCallbackHandler):
        def on_llm_end(self, response, *, parent_run_id, **_):
            parents.append(parent_run_id)

    node = RunnableLambda(lambda _: [model.ask(Ready, "", ""), *model.stream([HumanMessage("Go")])])
    with get_usage_metadata_callback() as usage:
        node.invoke(None, {"callbacks": [Watcher()]})
    assert len(parents) == 2 and all(parents)
    assert usage.usage_metadata["scripted"]["total_tokens"] == 50


@pytest.mark.parametrize("tracing", [{}, {"LANGSMITH_TRACING": "true"}])
def test_langsmith_gets_the_call_only_when_turned_on(model_server, tracing):
    received = []

    class LangSmith(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"] or 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

        do_GET = do_PATCH = do_POST

    model_server.script_all(READY)
    with ThreadingHTTPServer(("127.0.0.1", 0), LangSmith) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        variables = {
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "STEWARD_BASE_URL": model_server.url,
            "STEWARD_API_KEY": "sk-very-secret",
            "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "LANGSMITH_API_KEY": "any",
            "LANGSMITH_DISABLE_RUN_COMPRESSION": "true",
        }
        subprocess.run([sys.executable, "-c", PROGRAM], env=os.environ | variables | tracing, check=True, timeout=120)
        server.shutdown()
    assert b"about herons" in b"".join(received) if tracing else received == []
    assert b"sk-very-secret" not in b"".join(received)
