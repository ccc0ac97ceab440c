"""What the owner's answer to an invitation shows about their habits.

Cautious on purpose: a meeting is often moved for a reason that belongs to one day.
"""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple

from agent.mail.context import MailContext
from agent.mail.decisions import Decision, PreferenceChanges
from agent.mail.engine import mail_engine
from agent.mail.learning.correction import Correction
from agent.mail.learning.lessons import follow_the_feedback, step_down
from agent.mail.learning.wording import proposals_for
from agent.memory.preferences import FROM_AN_INVITATION, Preference
from agent.memory.rules import Rule
from agent.memory.words import STOP_WORDS
from agent.settings import WEEKDAYS, Settings

NOON = time(12)
CLEAR_SHIFT = timedelta(hours=2)
USUAL_LENGTHS = range(10, 121)  # minutes; a longer meeting is an exception, and teaches nothing


class Move(NamedTuple):
    old: datetime
    new: datetime
    minutes: int


def habits_from_edit(correction: Correction, settings: Settings) -> list[Rule]:
    proposed, final = correction.decision.proposed, {**correction.decision.proposed, **correction.decision.final}
    found: list[tuple[str, str]] = []
    minutes = int(final["duration_minutes"])
    if minutes != int(proposed["duration_minutes"]) and minutes in USUAL_LENGTHS:
        found.append(("minutes", str(minutes)))
    move = _move(correction.decision, settings)
    if move.old != move.new:
        moves = [_move(decision, settings) for decision in correction.earlier if _counts(decision)]
        found += [*_days(move, moves, correction, settings), *_hours(move, [m for m in moves if m.old != m.new])]
    return [Rule(name=name, value=value) for name, value in found]


def _counts(decision: Decision) -> bool:
    is_approved = decision.action == "schedule_meeting" and decision.answer in ("accept", "edit")
    return is_approved and not decision.just_once and decision.lesson != "undone" and "start" in decision.proposed


def _move(decision: Decision, settings: Settings) -> Move:
    final = {**decision.proposed, **decision.final}
    old, new = (datetime.fromisoformat(args["start"]).astimezone(settings.zone) for args in (decision.proposed, final))
    return Move(old, new, int(final["duration_minutes"]))


def _days(move: Move, earlier: list[Move], correction: Correction, settings: Settings) -> Iterator[tuple[str, str]]:
    """A weekday is avoided once meetings were moved off it on two dates, with none kept on it in between."""
    day = move.old.weekday()
    last = next((m for m in reversed(earlier) if day in (m.old.weekday(), m.new.weekday())), None)
    is_twice = last and day not in (last.new.weekday(), move.new.weekday()) and last.old.date() != move.old.date()
    avoided = sum(bool(p.rule and p.rule.name == "avoid_day") for p in correction.known)
    if is_twice and avoided + 1 < len(settings.working_days):
        yield "avoid_day", WEEKDAYS[day]


def _hours(move: Move, earlier: list[Move]) -> Iterator[tuple[str, str]]:
    """Learn an earliest or a latest hour.

    It takes two moves in a row in the same direction, or one large move to the other half of the same day.
    """
    pair = [*earlier[-1:], move]
    olds, news = [m.old.time() for m in pair], [m.new.time() for m in pair]
    is_clear = move.old.date() == move.new.date() and abs(move.new - move.old) >= CLEAR_SHIFT
    if earlier and max(olds) < min(news):
        yield "earliest", f"{min(news):%H:%M}"
    elif earlier and min(olds) >= (end := max((m.new + timedelta(minutes=m.minutes)).time() for m in pair)):
        yield "latest", f"{end:%H:%M}"
    elif is_clear and (move.old.time() < NOON) != (move.new.time() < NOON):
        yield "earliest" if move.new > move.old else "latest", f"{NOON:%H:%M}"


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


def _read_the_invitation(context: MailContext, correction: Correction) -> Iterator[PreferenceChanges]:
    yield PreferenceChanges(add=proposals_for(habits_from_edit(correction, context.settings), correction.known))
    proposed, final = correction.decision.proposed, correction.decision.final
    if final.get("subject", proposed["subject"]) != proposed["subject"]:
        length = title_length(proposed["subject"], final["subject"], correction.known)
        yield PreferenceChanges(add=proposals_for(length, correction.known))
        yield mail_engine(context).read_edit(context, correction)


LESSONS = {
    ("schedule_meeting", "edit"): (FROM_AN_INVITATION, _read_the_invitation),
    ("schedule_meeting", "response"): ("Your feedback on an invitation", follow_the_feedback),
    ("schedule_meeting", "ignore"): ("You ignored an invitation", step_down),
}
