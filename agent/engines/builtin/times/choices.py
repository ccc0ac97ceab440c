"""Put days, hours and zones together: "Tuesday at 2 or Wednesday morning" is two choices."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise

from agent.engines.builtin.english import NEGATION
from agent.engines.builtin.times.dates import Days, coming, monday_of
from agent.engines.builtin.times.scanner import any_of
from agent.engines.builtin.times.stances import Mention
from agent.scheduling.requests import HOUR, Hours, TimeChoice, days_from

# "I can't make the 10th. Friday?" means the Friday of that week, but "I'm away on the 10th. Friday?" need not.
TURNS_DOWN = any_of(NEGATION, "instead|after all")
NEGATED = any_of(NEGATION)
OR = re.compile(r"\b(?:or|otherwise|else|alternatively|failing)\b")
SEPARATOR = re.compile(rf"{OR.pattern}|\band\b|[,/&]")
EXCEPTION = re.compile(r"\b(?:except|other than|besides|(?:day|time|H) but)\b")
SET_APART = re.compile(r"D, (?:and|or) (?:on )?D")
HEADED_LIST = re.compile(r"D:? ?\n[\sHZ•,-]*")
LEADS_ALTERNATIVE = re.compile(rf"{OR.pattern}[^D.?!]{{0,30}}$")


class Choices:
    """Reads the mentions of one text. Bare weekdays are settled first, since they depend on their neighbours."""

    def __init__(self, outline: str, mentions: list[Mention], today: date) -> None:
        self._outline, self._mentions, self._today = outline, mentions, today
        self._days = [it for it in mentions if it.letter == "D" and it.stance != "aside"]
        self._apply_zones()
        self._free_weeks()
        self._overlap_spans()
        for mention in self._days:
            if mention.value.weekdays:
                mention.value = mention.value._replace(dates=self._settled(mention))

    def read(self) -> tuple[list[TimeChoice], list[TimeChoice]]:
        """What is wanted, and what is refused."""
        found: dict[str, list[TimeChoice]] = {"proposed": [], "refused": [], "crowded": [], "aside": []}
        timely = [it for it in self._mentions if it.letter in "DH" and not self._is_narrowed(it)]
        for (_, stance), run in groupby(timely, key=lambda it: (it.clause, it.stance)):
            for group in self._groups(list(run)):
                if choice := self._choice(group):
                    found[stance].append(choice)
        wanted = _combined(found["proposed"])
        return wanted, [*map(_lasting, found["refused"]), *_still_crowded(found["crowded"], wanted)]

    def _apply_zones(self) -> None:
        """Hours take the zone after them in their sentence, or else the last one named, or else the first."""
        zones = [it for it in self._mentions if it.letter == "Z"]
        for hours in (it for it in self._mentions if it.letter == "H" and zones):
            after = [it for it in zones if it.position > hours.position and it.sentence == hours.sentence]
            before = [it for it in zones if it.position < hours.position]
            if hours.value != Hours() and not self._outline.endswith("your ", 0, hours.position):
                hours.value = hours.value._replace(zone=(after or before[-1:] or zones)[0].value)

    def _settled(self, mention: Mention) -> tuple[date, ...]:
        days: Days = mention.value
        if len(days.dates) > len(days.weekdays) and mention.stance != "proposed":
            return days.dates  # "never on Fridays"
        if scope := self._scope(mention):
            dates = scope.value.dates
            around = [monday_of(dates[0]) + timedelta(weekday) for weekday in days.weekdays]
            inside = [day for day in dates if day.weekday() in days.weekdays] if scope.value.is_span else []
            if not scope.value.is_span and scope.stance == mention.stance and around[0] < dates[0]:
                around = [coming(weekday, dates[0]) for weekday in days.weekdays]  # "next Friday or Monday"
            if ahead := [day for day in inside or around if day >= self._today + timedelta(not inside)]:
                return tuple(ahead[: len(days.dates)] if mention.stance == "proposed" else ahead)
        # "I'm away all this week. How about Thursday?"
        absences = [it.value for it in self._days if it.stance == "refused" and it.position < mention.position]
        away = {day for it in absences if it.is_span for day in it.dates}
        listed = [it.value for it in self._days if it.clause == mention.clause and it.position < mention.position]
        if listed and listed[-1].weekdays and listed[-1].weekdays < days.weekdays and listed[-1].dates:
            away.update(days_from(self._today, listed[-1].dates[0]))  # "Tuesday or Thursday", written on a Wednesday
        dates = days.dates
        while mention.stance == "proposed" and dates and away.issuperset(dates):
            dates = tuple(day + timedelta(7) for day in dates)
        return dates

    def _scope(self, mention: Mention) -> Mention | None:
        """The week or date that a bare weekday belongs with."""
        anchors = [it for it in self._days if not it.value.weekdays and it.value.dates]
        for later in (it for it in anchors if it.position > mention.position and it.sentence == mention.sentence):
            between = [it for it in self._days if mention.position <= it.position < later.position]
            order = [it.value.weekdays for it in between]
            is_joined = later.clause == mention.clause and mention.stance in (later.stance, "refused")
            if later.value.is_span and is_joined and not self._is_alternative(later):
                return later if order == sorted(order) else None  # "Friday or Monday next week"
        for earlier in (it for it in reversed(anchors) if it.position < mention.position):
            if not earlier.value.is_span:
                is_absence = earlier.stance == "refused" and not TURNS_DOWN.search(self._outline, earlier.sentence)
                return None if is_absence and earlier.sentence != mention.sentence else earlier
            if earlier.stance == "proposed" and not self._outline.startswith((" or ", ", or "), earlier.position + 1):
                return earlier
            if earlier.stance == mention.stance and earlier.clause == mention.clause:
                return earlier
            if earlier.stance == "crowded" and earlier.sentence == mention.sentence and self._is_exception(mention):
                return earlier
        spans = [it for it in anchors if it.value.is_span and it.stance == "proposed"]
        return spans[0] if spans and mention.stance == "proposed" and not self._is_alternative(spans[0]) else None

    def _is_exception(self, mention: Mention) -> bool:
        return bool(EXCEPTION.search(self._outline, mention.sentence, mention.position))

    def _free_weeks(self) -> None:
        """In "any day but Friday next week", the week is proposed although it stands in the exception."""
        for before, span in pairwise(self._days):
            is_scope = span.value.is_span and before.value.weekdays and span.position - before.position <= 5
            if is_scope and span.stance == "refused" and self._is_exception(span):
                span.stance = "proposed"

    def _overlap_spans(self) -> None:
        """Narrow two spans to the days that they share, as in "next week, after Tuesday"."""
        spans = [it for it in self._days if it.stance == "proposed" and it.value.is_span]
        for one, other in pairwise(spans):
            both = tuple(day for day in one.value.dates if day in other.value.dates)
            if both and not self._is_alternative(other):
                one.value, other.value = one.value._replace(dates=both), other.value._replace(dates=both)

    def _is_alternative(self, span: Mention) -> bool:
        return bool(LEADS_ALTERNATIVE.search(self._outline, max(0, span.position - 45), span.position))

    def _is_narrowed(self, span: Mention) -> bool:
        """Whether a span such as "next week" can be dropped, because a day within it is named as well.

        A span that is offered as a fallback is kept.
        """
        if span.letter != "D" or not (span.value.is_span or len(span.value.dates) > 2):
            return False
        others = [it for it in self._days if it.stance == span.stance and it is not span and it.value.dates]
        if span.stance != "proposed":
            others = [it for it in others if it.clause == span.clause]
        if self._is_alternative(span):
            others = [it for it in others if it.position > span.position]
        return any(set(it.value.dates) < set(span.value.dates) for it in others)

    def _groups(self, run: list[Mention]) -> Iterator[list[Mention]]:
        """Split a list where it starts over: "D at H or D at H", "H on D, H on D"."""
        parts = [[run[0]]]
        for before, mention in pairwise(run):
            if SEPARATOR.search(self._outline, before.position, mention.position):
                parts.append([])
            parts[-1].append(mention)
        group = parts[0]
        for part in parts[1:]:
            letters, new = ({it.letter for it in some} for some in (group, part))
            is_own_time_first = part[0].letter == "H" and "D" in new and group[0].letter == "D"
            is_set_apart = len(group) == 1 and len(new) == 2 and SET_APART.match(self._outline, group[0].position)
            is_complete = len(letters) == 2 and group[0].letter in new
            is_refused_alone = part[0].stance == "refused" and NEGATED.search(
                self._outline, group[-1].position, part[0].position
            )
            if is_complete or is_own_time_first or is_set_apart or is_refused_alone:
                yield group
                group = []
            group = [*group, *part]
        yield group

    def _choice(self, group: list[Mention]) -> TimeChoice | None:
        named = [it for it in group if it.letter == "D"] or self._borrowed_days(group[0])
        days = [day for it in named for day in it.value.dates if day >= self._today]
        if named and not days:
            return None
        return TimeChoice(days=list(dict.fromkeys(days)), hours=self._hours([it for it in group if it.letter == "H"]))

    def _borrowed_days(self, hours: Mention) -> list[Mention]:
        """Hours alone are on the day just spoken of: "I'm busy on Monday morning, but free after 2"."""
        earlier = [it for it in self._days if it.position < hours.position]
        proposed = [it for it in self._days if it.stance == "proposed"]
        own = [it for it in proposed if it.sentence == hours.sentence]
        if own and own[-1].position < hours.position and any(it not in own and not it.value.is_span for it in proposed):
            return own  # "Monday, but only after 2. Tuesday is fine too."
        if hours.stance != "proposed" or not earlier:
            return []
        last = earlier[-1]
        is_same_breath = last.sentence == hours.sentence and last.stance != "refused" and not last.value.is_span
        if self._is_heading(last, hours):
            return [it for it in earlier if it.clause == last.clause]
        if not proposed or (is_same_breath and last.stance == "crowded"):
            return [last]
        return []

    def _is_heading(self, day: Mention, hours: Mention) -> bool:
        """Whether a day heads a list of hours, one to a line."""
        return day.stance == "proposed" and bool(HEADED_LIST.fullmatch(self._outline, day.position, hours.position))

    def _hours(self, mentions: list[Mention]) -> list[Hours]:
        """Hours side by side narrow each other ("morning, after 10"), and hours with "or" between add up."""
        hours: list[Hours] = []
        for before, mention in zip([None, *mentions], mentions, strict=False):
            is_other = not before or OR.search(self._outline, before.position, mention.position)
            both = None if is_other else hours[-1].overlap(mention.value)
            hours[-1:] = [both] if both else [*hours[-1:], mention.value]
        return hours


def _combined(choices: list[TimeChoice]) -> list[TimeChoice]:
    """Hours named apart from any day hold for the days that were named: "Thursday? Any time after 2 works"."""
    dated = [choice for choice in choices if choice.days]
    loose: list[Hours] = []
    for hours in (choice.hours for choice in choices if not choice.days and choice.hours != [Hours()]):
        loose = [both for one in loose for other in hours if (both := one.overlap(other))] or [*loose, *hours]
    if not dated:
        return [TimeChoice(hours=loose)] if loose else []
    timed = {day for choice in dated if choice.hours not in ([], [Hours()]) for day in choice.days}
    combined = []
    for choice in dated:
        is_open = choice.hours in ([], [Hours()])
        days = [day for day in choice.days if not (is_open and day in timed)]
        narrowed = [both for one in choice.hours or [Hours()] for other in loose if (both := one.overlap(other))]
        further = [hours for hours in loose if hours.exact and len(dated) == 1]  # "Monday at 2? 4pm works too."
        new = TimeChoice(days=days, hours=narrowed or [*choice.hours, *further])
        if days and new not in combined:
            combined.append(new)
    return combined


def _lasting(choice: TimeChoice) -> TimeChoice:
    """Widen an exact time that is ruled out to an hour, since someone who is busy at 2 is probably busy until 3."""
    hours = [it._replace(end=it.start + HOUR) if it.exact else it for it in choice.hours]
    return TimeChoice(days=choice.days, hours=hours)


def _still_crowded(crowded: list[TimeChoice], wanted: list[TimeChoice]) -> Iterator[TimeChoice]:
    for choice in crowded:
        if choice.hours not in ([], [Hours()]):
            yield choice
            continue
        narrower = [it for it in wanted if len(it.days) < len(choice.days) or (it.hours and it.days == choice.days)]
        if days := [day for day in choice.days if not any(day in it.days for it in narrower)]:
            yield TimeChoice(days=days)
