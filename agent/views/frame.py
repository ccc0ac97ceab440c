"""What surrounds every page: the navigation, the engine's badge, and knowing when to redraw."""

from collections.abc import Sequence

from agent import wiring
from agent.feature import Feature
from agent.views.base import View


def own_features() -> Sequence[Feature]:
    """Steward's own features, for the navigation of a visitor who has no assistant yet."""
    return wiring.FEATURES


class FrameView(View):
    @property
    def features(self) -> Sequence[Feature]:
        return self._context.features

    @property
    def model_name(self) -> str:
        return self._context.model.name if self._context.model else ""

    @property
    def is_busy(self) -> bool:
        return self.assistant.background.is_busy

    def changes(self) -> list[object]:
        """Values that differ once background work or another process has changed what a page shows."""
        tables = (self._context.mails, self._context.decisions, self._context.outbox.table)
        return [len(self.assistant.runner.stranded), *(table.revision for table in tables)]

    def record_failures(self) -> None:
        """Mark the mails that failed while the workspace could not record it."""
        self.assistant.runner.release_stranded()
