"""The part of a mail that is embedded, and short quotations from it."""

import re
from collections.abc import Callable

from agent.mail.message import Email
from agent.models.embedder import Vector

EMBEDDED_CHARACTERS = 900  # a mail shows its kind early; signatures and small print come late
LINK_OR_RULE = re.compile(r"https?://\S+ | [-=_*~#]{3,}", re.VERBOSE)


def gist(email: Email) -> str:
    """The subject and the start of the new text, without links."""
    text = f"{email.subject[:200]}\n{email.latest_text[: EMBEDDED_CHARACTERS * 5]}"
    return " ".join(LINK_OR_RULE.sub(" ", text).split())[:EMBEDDED_CHARACTERS]


def excerpt(text: str, limit: int = 140) -> str:
    """Text on one line in quotation marks."""
    line = " ".join(text.split())
    return f"“{line if len(line) <= limit else line[: limit - 1] + '…'}”"


def mail_vector(email: Email, embed: Callable[[str], Vector]) -> Vector:
    return embed(gist(email))
