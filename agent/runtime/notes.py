"""What a node says about its own work. Pages show notes live, and the Workshop keeps them as a trace."""

from contextlib import suppress
from typing import Literal, TypedDict

from langgraph.config import get_stream_writer

# "progress" is a short sentence for someone who is waiting; "token" is the next piece of a streamed answer.
NoteKind = Literal["progress", "token", "memory read", "memory written", "prompt", "reply"]


class Note(TypedDict):
    kind: NoteKind
    text: str
    tokens: int


def note(kind: NoteKind, text: str, tokens: int = 0) -> None:
    """Put a note on the graph's custom stream. Outside a graph run this does nothing."""
    with suppress(RuntimeError, KeyError):
        get_stream_writer()(Note(kind=kind, text=text, tokens=tokens))
