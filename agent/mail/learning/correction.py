"""A decision of the owner's, with what is needed to learn from it."""

from dataclasses import dataclass

from agent.mail.decisions import Decision
from agent.mail.message import Mail
from agent.memory.preferences import Preference


@dataclass(frozen=True)
class Correction:
    decision: Decision
    mail: Mail
    earlier: list[Decision]  # the owner's decisions on invitations before this one, oldest first
    known: list[Preference]  # the current response and calendar preferences that cover this sender

    @property
    def was_invited(self) -> bool:
        """Whether the owner had approved an invitation for this mail."""
        approved = (it for it in self.earlier if it.mail_id == self.mail.id and it.answer in ("accept", "edit"))
        return any(it.action == "schedule_meeting" for it in approved)
