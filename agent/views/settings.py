"""What the Settings page needs besides the `Visitor`, who changes the settings."""

from agent.mail.archive.history import history_table
from agent.mail.threads import has_draft
from agent.mail.typed import saved_edits
from agent.runtime.doctor import Finding, check_model, examine
from agent.views.base import View
from agent.views.lessons import LessonsView


class SettingsView(View):
    @property
    def has_model_from_code(self) -> bool:
        return self._context.plugins.chat_model is not None

    def test_connections(self) -> list[Finding]:
        return examine(self._context)

    def test_model(self) -> str:
        return check_model(self._context)

    def mail_counts(self) -> tuple[int, int, int]:
        """How many mails were received, sent and imported."""
        context = self._context
        return len(context.mails), len(context.outbox.table), len(history_table(context.storage))

    def redraft_for_free(self) -> None:
        """Drafts carry the owner's name and hours, so a change of those drafts them again.

        Edited drafts are left alone. So are all with a language model, where the owner decides what is worth a call.
        """
        if not self.has_model:
            mails = LessonsView(self.assistant).undecided()
            drafts = [it.id for it in mails if has_draft(it) and it.approval and not saved_edits(it.approval)]
            self.assistant.background.start("batch", self.redraft, *drafts)
