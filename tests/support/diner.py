"""The dining subgraph with real memory and sources, as someone would talk to it."""

from langchain_core.messages import HumanMessage

from agent.dining.graph import dining_graph
from agent.dining.places import Recommendation
from agent.memory.preferences import Origin, Proposal
from agent.memory.rules import Rule
from agent.settings import Settings
from agent.storage import Storage
from agent.wiring import AppContext


class Diner(AppContext):
    """Also serves as the graph's context."""

    def __init__(self, **settings):
        super().__init__(Settings(**settings), Storage())
        self.messages, self.notes, self.states = [], [], []

    def remember(self, name, value):
        proposal = Proposal(topic="dining", text=f"{name}: {value}", rule=Rule(name=name, value=value))
        self.preferences.learn(proposal, Origin(summary="Told"))

    def choose(self, request):
        """Use a control."""
        return self.ask(request.wish.in_words, chosen=request.model_dump())

    def ask(self, *texts, **extra):
        for text in texts:
            self.messages.append(HumanMessage(text, additional_kwargs=extra))
            run = dining_graph.stream(
                {"messages": self.messages, "facts_are_kept": True}, context=self, stream_mode=["custom", "values"]
            )
            for mode, item in run:
                (self.notes if mode == "custom" else self.states).append(item)
            self.messages.append(self.states[-1]["messages"][-1])
        return Recommendation(**self.messages[-1].additional_kwargs["details"]["recommendation"])

    def picks(self, *texts):
        return [place.name for place in self.ask(*texts).places]


def wished(intent="search", place="Velmora", **fields):
    """A model's reading of a wish."""
    nothing = {"card": 0, "foods": [], "avoid": [], "diet": [], "extras": [], "budget": "any", "max_price": 0}
    return nothing | {"intent": intent, "place_words": place, "place": place, "currency": "", "day": ""} | fields


def searches(*foods, place="Velmora"):
    return {"action": "search", "names": [], "answer": "", "foods": foods, "place": place}


def answers(answer, *names):
    return {"action": "answer", "names": names, "answer": answer, "foods": [], "place": ""}
