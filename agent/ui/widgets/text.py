"""Outside text, made safe to show.

Streamlit draws most strings as Markdown, which loads remote images even in a label. So a body goes through
`st.text`, a label through `plain`, and anything inside HTML through `html.escape`.
"""

import re
from datetime import datetime

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, addresses and :emoji: are found after escapes are read, so an invisible joiner breaks them up.
_FOUND_LATER = re.compile(r"(?<=:)(?=[/a-zA-Z+-]|\w+:)|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)


def plain(text: str) -> str:
    """One line that Markdown will show as written."""
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(text.split())))


def short_time(moment: datetime, now: datetime) -> str:
    local = moment.astimezone(now.tzinfo)
    if local.date() == now.date():
        return f"{local:%H:%M}"
    return f"{local.day} {local:%b}" if local.year == now.year else f"{local.day} {local:%b %Y}"
