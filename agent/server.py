"""The graph for LangGraph's server, which brings its own saver and store. `langgraph.json` names it."""

from agent.graph import build_graph
from agent.settings import Settings
from agent.storage import Storage
from agent.wiring import AppContext

graph = build_graph(AppContext(Settings.load(), Storage()).features).compile(name="steward")
