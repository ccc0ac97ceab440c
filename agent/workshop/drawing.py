"""The compiled graph as Graphviz text, with one run's path marked."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from langchain_core.runnables.graph import Graph

from agent.feature import Feature
from agent.graph import build_graph
from agent.runtime.traces import TraceStep

VISITED = 'fillcolor="#14857a" fontcolor=white'
PAUSED = 'fillcolor="#e26e30" fontcolor=white'
FAILED = 'fillcolor="#c62828" fontcolor=white'
GREY = '"#8a9494"'


@lru_cache(maxsize=8)
def structure(features: tuple[Feature, ...]) -> Graph:
    return build_graph(features).compile().get_graph(xray=True)


def as_dot(features: tuple[Feature, ...], steps: list[TraceStep], is_paused: bool) -> str:
    """The graph in the DOT language. Nothing needs escaping, because every name is a Python identifier."""
    nodes = list(structure(features).nodes)
    path = [step for step in steps if step.node in nodes]
    if path:  # the other subgraphs would make this one too small to read
        nodes = [
            node for node in nodes if node.partition(":")[0] in (path[0].node.partition(":")[0], "__start__", "__end__")
        ]
    marks = {step.node: VISITED for step in path}
    if path and (is_paused or path[-1].error):
        marks[path[-1].node] = PAUSED if is_paused else FAILED
    own_start = [it for step in path[:1] if (it := f"{step.node.rpartition(':')[0]}:__start__") in nodes]
    names = ["__start__", *own_start, *(step.node for step in path)]
    if path and not (is_paused or path[-1].error):
        own_end = f"{names[-1].rpartition(':')[0]}:__end__"  # a subgraph with several ways out has one
        names += [end for end in (own_end, "__end__") if end in nodes]
    walked = {(a, b) for a, b in pairwise(names) if a != b}

    groups = defaultdict(list)
    for node in nodes:
        group, _, name = node.rpartition(":")
        shape = "shape=oval" if name.startswith("__") else ""
        groups[group].append(f'"{node}" [label="{name.strip("_")}" {shape} {marks.get(node, "")}]')
    lines = _nested(groups, "")
    for edge in (it for it in structure(features).edges if it.source in nodes and it.target in nodes):
        taken = 'color="#14857a" penwidth=2.4' if (edge.source, edge.target) in walked else ""
        lines.append(f'"{edge.source}" -> "{edge.target}" [{"style=dashed" if edge.conditional else ""} {taken}]')
    return f"""digraph {{
        graph [bgcolor=transparent color={GREY} fontcolor={GREY} fontname=Helvetica style=rounded]
        graph [labeljust=l ranksep=.38 nodesep=.4]
        node [shape=box style="rounded,filled" fillcolor="#e4e8e6" penwidth=0 fontname=Helvetica fontsize=13 height=.35]
        edge [color={GREY} arrowsize=.7]
        {"; ".join(lines)}
    }}"""


def _nested(groups: dict[str, list[str]], outer: str) -> list[str]:
    """A group's nodes, and a box for each subgraph inside it."""
    inner = {group: group.rpartition(":")[2] for group in groups if group and group.rpartition(":")[0] == outer}
    boxes = [f'subgraph "cluster_{it}" {{ label="{inner[it]}"; {"; ".join(_nested(groups, it))} }}' for it in inner]
    return [*groups[outer], *boxes]
