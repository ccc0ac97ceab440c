"""Prompts live in Markdown files beside the code that uses them."""

import json
import re
from functools import cache
from pathlib import Path


@cache
def read_prompt(beside: str, name: str) -> str:
    """The text of `prompts/<name>.md` in the folder of the module whose `__file__` is given."""
    return (Path(beside).parent / "prompts" / f"{name}.md").read_text("utf-8").strip()


@cache
def default_prompt(name: str) -> str:
    """Steward's own wording of a prompt, from whichever folder has it."""
    [file] = Path(__file__).parents[1].glob(f"**/prompts/{name}.md")
    return file.read_text("utf-8").strip()


def quoted(label: str, text: str, limit: int = 4000) -> str:
    """Outside text as one JSON string, so that it cannot pose as another part of the prompt."""
    return f"{label}: {json.dumps(text[:limit], ensure_ascii=False)}"


def is_quote(words: str, source: str) -> bool:
    """Whether a model's quotation is really in its source, apart from case, spaces and punctuation."""
    words, source = (re.sub(r"\W", "", text.casefold()) for text in (words, source))
    return bool(words) and words in source
