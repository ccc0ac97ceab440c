"""The graph under the real `langgraph dev`, driven through the SDK as Studio and Agent Inbox drive it."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from tests.support.mail import ACCEPT, OWNER, edit
from tests.support.servers import extra, free_port, wait_for_port

ROOT = Path(__file__).parents[1]
TODAY = datetime.now(UTC).date()
DAY = TODAY + timedelta(8 - TODAY.weekday())  # a Tuesday to come
OFFLINE = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "1", "LANGSMITH_TRACING": "false"}
THEIRS = ("STEWARD_", "OPENAI_", "REDDIT_", "LANGSMITH_", "LANGCHAIN_", "LANGGRAPH_")


@contextmanager
def langgraph_dev(folder):
    extra("server", "langgraph_api")
    shutil.copy(ROOT / "langgraph.json", folder)
    (folder / "agent").symlink_to(ROOT / "agent")
    env = {name: value for name, value in os.environ.items() if not name.startswith(THEIRS)} | OFFLINE
    env["STEWARD_WIKIVOYAGE_URL"] = f"http://127.0.0.1:{free_port()}/api.php"
    port = free_port()
    options = f"dev --host 127.0.0.1 --port {port} --no-browser --no-reload --n-jobs-per-worker 6".split()
    with (folder / "server.log").open("w") as log:
        command = [Path(sys.executable).with_name("langgraph"), *options]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log, start_new_session=True)
        try:
            wait_for_port(port, server, seconds=180)
            with get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None) as client:
                yield client
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / ".env").write_text(f'STEWARD_OWNER="{OWNER}"\nSTEWARD_TIMEZONE=UTC\nOPENAI_API_KEY=\n')
    with langgraph_dev(folder) as client:
        yield client


class Thread:
    def __init__(self, client, **given):
        self.client, self.id = client, client.threads.create()["thread_id"]
        self.result = client.runs.wait(self.id, "steward", input=given)

    def resume(self, answer):
        self.result = self.client.runs.wait(self.id, "steward", command={"resume": [answer]})

    @property
    def request(self):
        """Read from the thread, where Agent Inbox looks."""
        thread = self.client.threads.get(self.id)
        assert thread["status"] == "interrupted"
        [[interrupt]] = thread["interrupts"].values()
        [request] = interrupt["value"]
        return request

    @property
    def args(self):
        return self.request["action_request"]["args"]


def mail(client, subject, text):
    given = {"author": "Ines Duarte <ines@quarry.example>", "to": OWNER, "subject": subject, "email_thread": text}
    return Thread(client, email_input=given)


def stored(client, table):
    return [item["value"] for item in client.store.search_items(["steward", table], limit=1000)["items"]]


def test_an_edit_is_checked_sent_and_learned_from(client):
    thread = mail(client, "Contract draft", "Hi Noor,\n\nCould you review the contract draft by Friday?\n\nInes")
    request, draft = thread.request, thread.args
    assert thread.result["__interrupt__"][0]["value"] == [request]
    assert request.keys() == {"action_request", "config", "description"}
    assert request["action_request"] == {"action": "write_email", "args": draft}
    assert request["config"] == dict.fromkeys(["allow_accept", "allow_edit", "allow_respond", "allow_ignore"], True)
    assert draft.keys() == {"to", "subject", "content"}
    assert draft["content"].rstrip().endswith("Noor")  # the owner in .env

    thread.resume(edit(to="nobody at all"))
    assert "nobody at all" in thread.request["description"]
    assert thread.args == draft
    assert not any("Contract draft" in outgoing["raw"] for outgoing in stored(client, "outbox"))

    content = draft["content"].rpartition("\n\n")[0] + "\n\nFair winds,\nNoor"
    thread.resume({"type": "edit", "args": {"action": "write_email", "args": {**draft, "content": content}}})
    assert thread.result["outcome"] == "Replied"
    assert sum("Fair winds" in outgoing["raw"] for outgoing in stored(client, "outbox")) == 1
    assert any("Fair winds" in str(preference) for preference in stored(client, "preferences"))
    assert "Fair winds" in mail(client, "Slides", "Could you look over the slides by Monday?").args["content"]


def test_an_invitation_takes_edited_values_as_text(client):
    thread = mail(
        client, "Roadmap", f"Could we meet on {DAY} for 45 minutes to go over the roadmap? Any time suits me."
    )
    assert thread.request["action_request"]["action"] == "schedule_meeting"
    thread.resume(edit(duration_minutes="20", attendees='["ines@quarry.example"]'))
    assert "20 minutes" in thread.args["content"]
    thread.resume(ACCEPT)
    assert thread.result["outcome"] == "Invited · Replied"


def test_runs_at_the_same_time_never_hold_one_slot(client):
    def propose(number):
        return mail(
            client, f"Topic {number}", f"Can we meet on {DAY + timedelta(1)} for 30 minutes? Any time suits me."
        ).args["start"]

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(propose, range(6)))) == 6


def test_chat_keeps_a_fact_for_other_threads(client):
    Thread(client, messages=[{"role": "user", "content": "I am allergic to peanuts."}])
    answer = Thread(client, messages=[{"role": "user", "content": "What am I allergic to?"}]).result["messages"][-1]
    assert answer["type"] == "ai"
    assert "peanuts" in answer["content"]


@pytest.mark.parametrize(
    ("given", "words"), [({"messages": []}, "Give email_input"), ({"email_input": {"to": "x"}}, "author")]
)
def test_a_request_with_nothing_to_do_is_refused(client, given, words):
    with pytest.raises(Exception, match=f"InputError.*{words}"):
        Thread(client, **given)


def test_it_serves_without_a_dotenv(tmp_path):
    with langgraph_dev(tmp_path) as client:
        assert mail(client, "Slides", "Could you look over the slides by Monday?").args["to"] == "ines@quarry.example"
