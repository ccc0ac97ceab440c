"""Days and time zones as Steward writes them."""

from datetime import date, datetime


def day_in_words(day: date) -> str:
    """Such as "Thursday 6 March"."""
    return f"{day:%A} {day.day} {day:%B}"


def zone_label(moment: datetime) -> str:
    """Such as "CET", or "UTC+0400" for a zone that has no abbreviation."""
    return name if (name := moment.tzname() or "").isalpha() else f"UTC{moment:%z}"
