"""Learning that the owner prefers short titles for invitations, and shortening a title."""

from agent.memory.preferences import Preference
from agent.memory.rules import Rule
from agent.memory.words import STOP_WORDS

FEWEST_WORDS, MOST_WORDS = 3, 20
MARKS = ",:;-–—|/"


def title_length(old: str, new: str, known: list[Preference]) -> list[Rule]:
    """A shortened title sets a limit, and a title that is made longer than the limit raises it."""
    before, after = len(old.split()), max(len(new.split()), FEWEST_WORDS)
    limit = next((int(it.rule.value) for it in known if it.rule and it.rule.name == "title_words"), MOST_WORDS)
    is_shorter = len(new.split()) < before and after < limit
    teaches = is_shorter or max(before, limit) < after <= MOST_WORDS
    return [Rule(name="title_words", value=str(after))] if teaches else []


def shortened(title: str, limit: int | None) -> str:
    """The title up to its last natural break within the limit, such as a comma or "for", or else its last words."""
    words = title.split()
    if not limit or len(words) <= limit:
        return title
    is_small = [word.lower() in STOP_WORDS or not word.strip(MARKS) for word in words]
    breaks = [n for n in range(2, limit + 1) if not is_small[n - 1] and (is_small[n] or words[n - 1][-1] in MARKS)]
    if breaks:
        return " ".join(words[: breaks[-1]]).rstrip(MARKS)
    start = next((n for n in range(len(words) - limit, len(words)) if not is_small[n]), 0)
    short = " ".join(words[start:])
    return short[0].upper() + short[1:]
