"""A decision of the owner's, with what is needed to learn from it."""

from dataclasses import dataclass

from agent.mail.decisions import Decision
from agent.mail.message import Mail
from agent.memory.preferences import Preference


@dataclass(frozen=True)
class Correction:
    decision: Decision
    mail: Mail
    earlier: list[Decision]  # the owner's decisions before this one, oldest first
    known: list[Preference]  # the current response and calendar preferences that cover this sender
