"""Tools from an MCP server. Run `pip install langchain-mcp-adapters` first."""

import asyncio
import sys
from pathlib import Path

from langchain_mcp_adapters.client import MultiServerMCPClient

from agent import Action, Assistant

server = {"transport": "stdio", "command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
[add_task] = asyncio.run(MultiServerMCPClient({"tasks": server}).get_tools())

# With a language model, pass the server's tools as they are. The built-in engine needs `suggest`.
tools = [Action(add_task, suggest=lambda mail: {"title": mail.subject})]

if __name__ == "__main__":
    with Assistant(tools=tools) as assistant:
        text = "Could you renew the domain before it runs out?"
        assistant.receive({"author": "kim@studio.example", "subject": "Renew the domain", "email_thread": text})
        [approval] = assistant.pending()
        assistant.decide(approval.id, {"type": "edit", "args": {"args": {"days": 2}}})
        print("Ran", approval.action, "- next:", assistant.pending()[0].action)
