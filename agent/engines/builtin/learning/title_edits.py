"""What an edited title shows about how the owner names meetings."""

import re

from agent.engines.builtin.replies.names import first_name
from agent.engines.builtin.replies.topics import plain_title
from agent.mail.learning.correction import Correction
from agent.settings import Settings

TITLE_WORDS = set("sync meeting call chat with w and x re 1 catch up discussion mtg".split())  # noqa: SIM905


def title_template(old: str, new: str, correction: Correction, settings: Settings) -> str:
    """The new title as a template, if what the owner put around the name and the subject would fit any meeting."""
    if new == old:
        return ""
    template = new.replace("{", "").replace("}", "")
    blanks = {plain_title(correction.mail): "{subject}", old: "{subject}"}
    blanks |= {correction.mail.sender_name: "{name}", first_name(correction.mail): "{name}"}
    for words, blank in blanks.items():
        template = re.sub(rf"(?<![\w{{]){re.escape(words)}(?!\w)", blank, template, flags=re.I) if words else template
    rest = set(re.findall(r"\w+", re.sub(r"\{\w+\}|\[\w+\]", "", template).lower()))
    return template if "{" in template and rest <= TITLE_WORDS | set(settings.owner_name.lower().split()) else ""
