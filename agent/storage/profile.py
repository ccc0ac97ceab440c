"""The few settings that a workspace remembers. None of them is a secret, an address or a path."""

from typing import Any

from agent.settings import Settings
from agent.storage import Storage
from agent.storage.records import Record

FIELDS = {"owner", "timezone", "city", "working_days", "day_start", "day_end", "keep_traces_days"}


class Profile(Record):
    values: dict[str, Any]


def save_profile(settings: Settings, storage: Storage) -> None:
    storage.table("profile", Profile).put(Profile(id="owner", values=settings.model_dump(mode="json", include=FIELDS)))


def with_profile(settings: Settings, storage: Storage) -> Settings:
    """The settings, with remembered values for the fields that were not given."""
    if not (saved := storage.table("profile", Profile).get("owner")):
        return settings
    return settings.changed(**{name: saved.values[name] for name in saved.values.keys() - settings.model_fields_set})
