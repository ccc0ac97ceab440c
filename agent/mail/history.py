"""Past mail. It is stored and learned from, and never sorted or answered."""

from pydantic import Field

from agent.mail.message import Email
from agent.storage import Storage
from agent.storage.records import Table


class PastMail(Email):
    vector: str = Field(default="", repr=False)


def history_table(storage: Storage) -> Table[PastMail]:
    return storage.table("history", PastMail)
