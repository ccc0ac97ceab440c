"""Today as lines of text, and as rows for a script."""

from collections.abc import Iterator
from typing import Any

from agent.context import Context
from agent.mail.follow_ups.items import local_day
from agent.mail.follow_ups.nudges import needs_nudge
from agent.mail.today import HEADINGS, Today, day_words, due_words, hours_of
from agent.scheduling.wording import day_in_words


def as_lines(context: Context, today: Today) -> Iterator[str]:
    """A line may hold any character of a mail, so the caller makes each one safe for a terminal."""
    yield f"{day_in_words(today.day)} {today.day.year}"
    yield from ("", "Needs you" if today.needs or today.failed else "Nothing needs you.")
    yield from [_line(today.failures)] * bool(today.failed)
    for mail, is_urgent, deadline in today.needs:
        notes = ["Urgent"] * is_urgent + ([due_words(deadline, today.day)] if deadline else [])
        yield _line(mail.sender_name, mail.subject, *notes, "To read" * (mail.classification == "notify"))
        yield from (f"    Possible fraud. {warning}" for warning in mail.warnings)
    if not today.calendar_error:
        yield from ("", "Meetings" if today.meetings else "No meetings today.")
    for event, mail_id in today.meetings:
        mail = context.archive.get(mail_id)
        thread = f"Thread: {mail.subject} ({mail.sender_name})" if mail else ""
        yield _line(hours_of(event, context), event.title or "Busy", event.location, thread)
    for kind, heading in HEADINGS.items():
        yield from ("", heading) if today.of_kind(kind) else ()
        for item in today.of_kind(kind):
            asked = f"Asked {day_words(local_day(context, item.since), today.day)}" if kind == "waiting" else ""
            when = due_words(item.due, today.day) if item.due else asked
            yield _line(item.who, item.what, when, "Time for a nudge" * needs_nudge(context, item))
    yield from ("", today.ignored)


def as_rows(today: Today) -> Iterator[dict[str, Any]]:
    for mail, is_urgent, deadline in today.needs:
        about = {"mail_id": mail.id, "who": mail.author, "what": mail.subject, "due": deadline}
        yield {"kind": "approval", **about, "is_urgent": is_urgent, "warnings": mail.warnings}
    for event, mail_id in today.meetings:
        times = {"start": event.start.isoformat(), "end": event.end.isoformat()}
        yield {"kind": "meeting", "mail_id": mail_id, "what": event.title, **times}
    for item in today.follow_ups:
        yield item.model_dump(include={"kind", "mail_id", "who", "what", "due"})
    yield {"kind": "ignored", "what": today.ignored}


def _line(*parts: str) -> str:
    return "  " + " | ".join(filter(None, parts))
