"""Where Chat joins the rest of Steward."""

from agent.chat.graph import chat_graph
from agent.chat.tools.table import TOOLS
from agent.feature import Feature

chat = Feature("chat", graph=chat_graph, tools=TOOLS)
