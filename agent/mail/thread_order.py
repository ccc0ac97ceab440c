"""Puts the messages of a thread in order."""

from typing import TypeVar

from agent.mail.message import Email

E = TypeVar("E", bound=Email)


def in_thread_order(by_date: list[E]) -> list[E]:
    """Takes messages that are sorted by date. Clocks are often wrong, so a reply is moved after the mail it answers."""
    left, ordered = list(by_date), []
    while left:
        unplaced = {message.message_id for message in left}
        ready = (place for place, message in enumerate(left) if unplaced.isdisjoint(message.references))
        ordered.append(left.pop(next(ready, 0)))
    return ordered
