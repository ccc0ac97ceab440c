"""Passing times to and from a model.

The model picks days from a table, and code writes the chosen time into the reply.
"""

from datetime import date, datetime, time, timedelta
from typing import Annotated

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_time
from pydantic import AfterValidator, BaseModel, Field

from agent.scheduling.requests import DAY, Hours, TimeChoice, minute_of_day, read_zone
from agent.scheduling.wording import zone_label

WEEKS_SHOWN = 5
MAX_PERIODS = 30


def _is_zone(name: str) -> str:
    try:
        read_zone(name or "UTC")
    except (KeyError, ValueError, OSError):
        raise ValueError("use a name such as America/New_York, an offset such as +0530, or nothing") from None
    return name


Zone = Annotated[str, AfterValidator(_is_zone)]
Minutes = Annotated[int, Field(ge=5, le=DAY)]


class Period(BaseModel):
    """Leave all three times null for any time of day. Morning is 06:00 to 12:00, and afternoon 12:00 to 18:00."""

    days: list[date] = Field(default=[], description="every day that is meant; empty if no day is named")
    at: time | None = Field(default=None, description="an exact start")
    after: time | None = Field(default=None, description="or else the earliest start")
    before: time | None = Field(default=None, description="and the latest end")

    def choice(self, zone: str) -> TimeChoice:
        at, after, before = (minute_of_day(clock or time()) for clock in (self.at, self.after, self.before))
        if self.at is not None:
            hours = [Hours(at, at + 30, exact=True, zone=zone)]
        elif self.after is not None or self.before is not None:
            hours = [Hours(after, before or DAY, zone=zone)]
        else:
            hours = []
        return TimeChoice(days=self.days[:62], hours=hours)


def choices(periods: list[Period], zone: str = "") -> list[TimeChoice]:
    """A period that names neither a day nor an hour says nothing."""
    return [choice for period in periods[:MAX_PERIODS] if (choice := period.choice(zone)) != TimeChoice()]


def date_table(today: date) -> str:
    """The coming weeks, so that a model need not count days."""
    monday = today - timedelta(today.weekday())
    names = ["This week", "Next week", *(f"In {count} weeks" for count in range(2, WEEKS_SHOWN))]
    weeks = [[monday + timedelta(7 * week + day) for day in range(7)] for week in range(WEEKS_SHOWN)]
    rows = (", ".join(f"{day:%a} {day}" for day in days if day >= today) for days in weeks)
    return "\n".join(f"{name}: {row}" for name, row in zip(names, rows, strict=True))


def in_words(moment: datetime, language: str) -> str:
    """Such as "Donnerstag, 4. März 2027, 14:00 CET"."""
    if language == "en" and not str(moment.tzinfo).startswith(("America/", "US/")):
        language = "en_GB"
    try:
        locale = Locale.parse(language.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return f"{moment:%Y-%m-%d %H:%M %Z}"
    day, clock = format_date(moment.date(), "full", locale), format_time(moment.time(), "short", locale=locale)
    words = f"{day}, {clock} {zone_label(moment)}"
    return " ".join(words.split())  # Babel puts in narrow spaces, which some mail programs show as boxes
