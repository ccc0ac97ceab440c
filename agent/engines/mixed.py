"""The engine for slow or paid models."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from agent.engines import Verdict
from agent.engines.builtin import BuiltinEngine
from agent.engines.model import ModelEngine
from agent.mail.message import Mail
from agent.memory.preferences import Preference, Proposal
from agent.memory.rules import Topic

if TYPE_CHECKING:
    from agent.context import Context


class MixedEngine(ModelEngine):
    """The built-in classifier sorts, so only mail that needs an answer costs a call. A language model does the rest."""

    _sorter = BuiltinEngine()

    def sort(self, context: "Context", mail: Mail) -> Verdict:
        return self._sorter.sort(context, mail)

    def similar_mails(self, correction: Preference, mails: Iterable[Mail]) -> list[Mail]:
        return self._sorter.similar_mails(correction, mails)

    def read_preference(self, context: "Context", topic: Topic, text: str) -> list[Proposal]:
        reader = self._sorter if topic == "triage" else super()
        return reader.read_preference(context, topic, text)
