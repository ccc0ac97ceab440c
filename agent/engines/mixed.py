"""The engine for slow or paid models."""

from typing import TYPE_CHECKING

from agent.engines import Skim, Verdict
from agent.engines.builtin import BuiltinEngine
from agent.engines.model import ModelEngine
from agent.mail.message import Mail
from agent.memory.preferences import Preference, Proposal
from agent.memory.rules import Rule, Topic

if TYPE_CHECKING:
    from agent.context import Context


class MixedEngine(ModelEngine):
    """The built-in classifier sorts, so only mail that needs an answer costs a call. A language model does the rest."""

    _sorter = BuiltinEngine()

    def sort(self, context: "Context", mail: Mail) -> Verdict:
        return self._sorter.sort(context, mail)

    def skim(self, context: "Context", mail: Mail) -> Skim:
        return self._sorter.skim(context, mail)

    def kind_names(self, context: "Context", mail: Mail) -> list[str]:
        return self._sorter.kind_names(context, mail)

    def rules_in(self, preference: Preference) -> list[Rule]:
        return self._sorter.rules_in(preference)

    def read_preference(self, context: "Context", topic: Topic, text: str) -> list[Proposal]:
        reader = self._sorter if topic == "triage" else super()
        return reader.read_preference(context, topic, text)
