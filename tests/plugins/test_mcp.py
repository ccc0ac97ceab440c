import asyncio
import sys

import pytest
from langchain_mcp_adapters.client import MultiServerMCPClient

from agent import InputError
from tests.support.app import ROOT
from tests.support.mail import REVIEW, edit, reading, step


def test_a_model_uses_the_tool_of_a_real_mcp_server(make_assistant, model_server):
    server = {"transport": "stdio", "command": sys.executable, "args": [str(ROOT / "examples" / "mcp_server.py")]}
    tools = asyncio.run(MultiServerMCPClient({"tasks": server}).get_tools())
    model_server.script("MailReading", reading())
    model_server.script("NextStep", step("add_task", args={"title": "Contract"}), step("write_email", content="Yes."))
    assistant = make_assistant(parts={"tools": tools}, base_url=model_server.url)
    [mail] = assistant.receive(REVIEW)
    with pytest.raises(InputError, match="days: 'soon' is not of type 'integer'"):
        assistant.decide(mail.approval.id, edit(days="soon"))
    assistant.decide(mail.approval.id, edit(days="3"))
    assert "Added 'Contract', due in 3 days." in model_server.prompts()[-1]
