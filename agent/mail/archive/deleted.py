"""The ids of the mail that the owner deleted, so that a sync does not bring it back."""

from agent.storage import Storage
from agent.storage.records import Record, Table


class Deleted(Record):
    """The id of a deleted mail. It reveals no content, because it is a hash or a Message-ID that Steward made."""

    is_erased: bool = True  # False from the owner's confirmation until every copy has gone
    with_lessons: bool = False  # what was learned from it is to go too


def deleted_table(storage: Storage) -> Table[Deleted]:
    return storage.table("deleted", Deleted)
