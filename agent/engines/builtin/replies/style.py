"""The owner's style, applied by code: greeting, sign-off and phrases."""

import re

from agent.engines.builtin.replies.brief import Brief
from agent.engines.builtin.replies.letter import as_sentence, has_phrase, plain
from agent.engines.builtin.replies.names import first_name, formal_name
from agent.memory.rules import OWN_NAME

GREETINGS = {"casual": "Hey {name},", "neutral": "Hi {name},", "formal": "Dear {name},"}
SIGN_OFFS = {"casual": "Cheers,\n{first}", "neutral": "Best,\n{first}", "formal": "Kind regards,\n{full}"}


def greeting_for(brief: Brief) -> str:
    style = brief.style
    template = GREETINGS[style.tone] if style.greeting is None else style.greeting
    name = formal_name(brief.email) if template.startswith("Dear") else first_name(brief.email)
    if name or "{name}" not in template:
        return template.replace("{name}", name)
    nameless = re.sub(r",? ?\{name\}", "", template)
    return nameless if plain(nameless) not in ("", "dear") else "Hello,"


def sign_off_for(brief: Brief) -> str:
    """A sign-off that ends on a comma is followed by the owner's name."""
    first, sign_off = brief.owner_name.partition(" ")[0], brief.style.sign_off
    if sign_off is None:
        return SIGN_OFFS[brief.style.tone].format(first=first, full=brief.owner_name)
    return f"{sign_off}\n{first}" if sign_off.endswith(",") else sign_off.replace(OWN_NAME, first)


def with_phrases(body: str, brief: Brief) -> str:
    missing = [as_sentence(phrase) for phrase in brief.style.add_phrase if not has_phrase(body, phrase)]
    opening = [phrase for phrase in missing if re.match(r"(?:I )?hope (?:you|all|this (?:\w+ )?finds)", phrase, re.I)]
    closing = " ".join(phrase for phrase in missing if phrase not in opening)
    gap = "\n\n" if "\n" in body else " "
    return gap.join(filter(None, [" ".join([*opening, body]).strip(), closing]))
