"""The greeting and the sign-off, in the owner's style."""

import re

from agent.engines.builtin.replies.asks import written
from agent.engines.builtin.replies.letter import plain, split_letter
from agent.engines.builtin.replies.names import first_name, formal_name
from agent.mail.case import Case, preferred
from agent.mail.message import Email
from agent.memory.rules import OWN_NAME, Style

GREETINGS = {"casual": "Hey {name},", "neutral": "Hi {name},", "formal": "Dear {name},"}
SIGN_OFFS = {"casual": "Cheers,\n{first}", "neutral": "Best,\n{first}", "formal": "Kind regards,\n{full}"}
WITH_LOVE = re.compile(r"\blove\b", re.I)


def style_for(case: Case) -> Style:
    """Where the owner has chosen nothing, a formal letter is answered formally, and a loving one with love."""
    style, theirs = preferred(case, Style), split_letter(written(case.mail))
    if WITH_LOVE.search(theirs.sign_off) and style.sign_off is None:
        return style.model_copy(update={"sign_off": "Love,"})
    is_formal = theirs.greeting.startswith("Dear") and "tone" not in style.model_fields_set
    return style.model_copy(update={"tone": "formal"}) if is_formal else style


def greeting_for(email: Email, style: Style) -> str:
    template = GREETINGS[style.tone] if style.greeting is None else style.greeting
    name = formal_name(email) if template.startswith("Dear") else first_name(email)
    if name or "{name}" not in template:
        return template.replace("{name}", name)
    nameless = re.sub(r",? ?\{name\}", "", template)
    return nameless if plain(nameless) not in ("", "dear") else "Hello,"


def sign_off_for(owner_name: str, style: Style) -> str:
    """A sign-off that ends on a comma is followed by the owner's name."""
    first, sign_off = owner_name.partition(" ")[0], style.sign_off
    if sign_off is None:
        return SIGN_OFFS[style.tone].format(first=first, full=owner_name)
    return f"{sign_off}\n{first}" if sign_off.endswith(",") else sign_off.replace(OWN_NAME, first)
