"""Days and time zones as Steward writes them."""

from datetime import date, datetime


def day_in_words(day: date) -> str:
    """Such as "Thursday 6 March"."""
    return f"{day:%A} {day.day} {day:%B}"


def zone_label(moment: datetime) -> str:
    """Such as "CET", or "UTC+0400" for a zone that has no abbreviation."""
    return name if (name := moment.tzname() or "").isalpha() else f"UTC{moment:%z}"


def due_words(due: date, today: date) -> str:
    if due < today:
        return f"Was due {day_words(due, today)}"
    return f"Due {day_words(due, today)}"


def day_words(day: date, today: date) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days)
    return near or f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if abs((day - today).days) > 180 else "")
