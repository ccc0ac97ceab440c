"""Checks that a reply gives the times that were booked or offered, and no others."""

import re
from datetime import datetime, timedelta

from agent.mail.case import Case
from agent.mail.writing.draft import Draft
from agent.meetings import meeting
from agent.meetings.bookings import when
from agent.reflection.critics import Check
from agent.scheduling.invitations import OWN_UID

CLOCK = re.compile(r"(?<![\d:+-])(\d{1,2}):(\d\d)(?!\d)")


def check_times(draft: Draft) -> list[Check]:
    checks = [Check(name="Times match the calendar", objection=times_match(draft))] if _planned_times(draft) else []
    if _offers(draft.case):
        checks.append(Check(name="Offered times are free", objection=offers_are_free(draft), is_blocking=True))
    if objection := meeting_stands(draft):
        checks.append(Check(name="The meeting stands", objection=objection, is_blocking=True))
    return checks


def meeting_stands(draft: Draft) -> str:
    """Object to a confirmation of a meeting that has since been cancelled or moved, until the owner has reworded it."""
    case, step, event = draft.case, draft.case.done(meeting.SCHEDULE_MEETING), meeting.booked(draft.case)
    if not (step and event) or case.context.is_sandbox or case.mail.origin == "fork":
        return ""
    uid = step.args.get("replaces") or step.id + OWN_UID
    now = next((it.event for it in case.context.agenda.bookings("booked") if it.event.uid == uid), None)
    is_reworded = draft.content != case.proposed.get("content", draft.content) and not _names(draft, event.start)
    if (now and now.start == event.start) or is_reworded:
        return ""
    change = f"moved to {when(case.context, now)}" if now else "cancelled"
    return f"This meeting has since been {change}, and its guests were told. Reword the reply, or choose Ignore."


def _names(draft: Draft, moment: datetime) -> bool:
    """Whether a line of the draft has both this day of the month and this clock time."""
    day = rf"(?<![\d:]){moment.day}(?![\d:])"
    clock = rf"(?<!\d)0?(?:{moment.hour}|{moment.hour % 12 or 12})[:.]{moment:%M}"
    return any(re.search(day, line) and re.search(clock, line) for line in draft.content.splitlines())


def _offers(case: Case) -> list[datetime]:
    """The built-in engine offers only the times that the owner picked."""
    return meeting.offers(case) if case.context.model else meeting.picked_offers(case)


def times_match(draft: Draft) -> str:
    """Object to a clock time that was neither booked nor offered.

    A time from a source is allowed if the draft also gives the right one.
    """
    planned, sender_zone = _planned_times(draft), draft.mail.sent_at.tzinfo
    right = {(it.hour % 12, it.minute) for moment in planned for it in (moment, moment.astimezone(sender_zone))}
    written = {found[0]: (int(found[1]) % 12, int(found[2])) for found in CLOCK.finditer(draft.content)}
    wrong = [words for words, clock in written.items() if clock not in right and words not in draft.owner_words]
    if not right.isdisjoint(written.values()):
        hours = {int(number) % 12 for number in re.findall(r"(?<!\d)\d\d?(?!\d)", draft.sources)}
        wrong = [words for words in wrong if written[words][0] not in hours]
    starts = " or ".join(f"{moment:%H:%M}" for moment in planned[::2])
    return f"The calendar has {starts}, but the draft gives {', '.join(wrong[:5])}." if wrong else ""


def offers_are_free(draft: Draft) -> str:
    """Object to an offered time that is no longer free."""
    case, length = draft.case, timedelta(minutes=meeting.availability(draft.case).get("minutes", 0))
    for offer in _offers(case):
        if not _names(draft, offer):
            continue
        clashes = case.context.agenda.conflicts(offer, offer + length, ignoring=case.run)
        if clashes or offer < case.now:
            why = f"is now taken by “{clashes[0].title}”" if clashes else "has passed"
            return f"{offer:%A %d %B at %H:%M} {why}. Take it out of the reply, or start over for new times."
    return ""


def _planned_times(draft: Draft) -> list[datetime]:
    """The start and end of the booked meeting, or of each offered time."""
    if event := meeting.booked(draft.case):
        return [event.start, event.end]
    length = timedelta(minutes=meeting.availability(draft.case).get("minutes", 0))
    return [moment for start in _offers(draft.case) for moment in (start, start + length)]
