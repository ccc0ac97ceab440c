"""Checks on a draft that hold in any language and call no model. Each gives its objection, or nothing."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

from agent.addresses import addresses_in
from agent.mail import meeting
from agent.mail.message import Email
from agent.mail.writing.draft import Draft
from agent.mail.writing.related import leaks
from agent.reflection.critics import Check
from agent.reflection.judge import NOT_JUDGED

MAX_DRAFT = 20_000

PLACEHOLDER = re.compile(
    r"\[[^\W\d][^\[\]\n]{0,50}\](?!\() | \{\{?[\w\ .]{1,40}\}\}? | <[^\W\d][\w\ ]{2,30}> | _{3,}", re.X
)
ADDRESS = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"
LINKS = re.compile(
    rf"""(?<![\w.@+-])(?: (?:https?://|www\.)[^\s<>"”)\]]+ | {ADDRESS}
    | (?:[\w-]{{1,63}}\.){{1,5}}(?:com|org|net|io|co|ly|dev|app|us|uk|de|example)\b(?:/[^\s<>"”)\]]*)? )""",
    re.I | re.X,
)
CLOCK = re.compile(r"(?<![\d:+-])(\d{1,2}):(\d\d)(?!\d)")


def check_draft(draft: Draft) -> list[Check]:
    if len(draft.content) > MAX_DRAFT:
        return [Check(name="Length", objection=f"The draft is over {MAX_DRAFT:,} characters, too long to check.")]
    if not draft.content.strip():
        return []
    checks = [
        *CHECKS,
        *([("Times match the calendar", times_match)] if _planned_times(draft) else []),
        *([("Offered times are free", offers_are_free)] if meeting.offers(draft.case) else []),
    ]
    found = [Check(name=name, objection=check(draft) or "") for name, check in checks]
    if objection := leaks(draft.case, draft.to, draft.content):
        found.append(Check(name="Facts from other threads", objection=objection, is_for_owner=True))
    context = draft.case.context
    return [*found, *context.engine.check_draft(draft), *(_owners(check, draft) for check in context.plugins.checks)]


def _owners(check: Callable[[Draft], str | None], draft: Draft) -> Check:
    """Run one of the owner's own checks.

    If it raises an error, that becomes an objection and the draft is still shown.
    """
    name = getattr(check, "__name__", "").replace("_", " ").capitalize()
    name = name if name[:1].isalpha() else "Your own check"
    try:
        return Check(name=name, objection=str(check(draft) or ""))
    except Exception as error:
        return Check(name=name, objection=f"{NOT_JUDGED} The check “{name}” failed: {error!r:.200}")


def no_placeholder(draft: Draft) -> str:
    left = [mark for mark in PLACEHOLDER.findall(draft.content) if mark not in draft.sources]
    return f"A placeholder is left: {', '.join(left[:5])}." if left else ""


def links_have_a_source(draft: Draft) -> str:
    def bare(link: str) -> str:
        return re.sub(r"^(?:https?://)?(?:www\.)?", "", link.lower())

    known = {bare(link) for link in find_links(draft.sources)} if find_links(draft.content) else set()
    known |= {re.split(r"[/?]", link.rpartition("@")[2])[0] for link in known}
    new = [link for link in find_links(draft.content) if bare(link) not in known]
    return f"Neither the mail nor you gave {', '.join(new[:5])}." if new else ""


def recipients_on_thread(draft: Draft) -> str:
    if not addresses_in(draft.to):
        return "The draft has no valid recipient."
    strangers = not_on_thread(draft.to, draft.mail)
    return f"{', '.join(strangers)} {'was' if len(strangers) == 1 else 'were'} not on the thread." if strangers else ""


def no_avoided_phrase(draft: Draft) -> str:
    """Object to a phrase that the owner avoids, unless they asked for it in this reply."""

    def says(text: str, phrase: str) -> bool:
        bare = re.escape(phrase.replace("’", "'").rstrip(".") or phrase)
        return bool(re.search(rf"(?<!\w){bare}(?!\w)" if phrase[:1].isalnum() else bare, text.replace("’", "'"), re.I))

    asked = " ".join(step.feedback for step in draft.case.steps if not step.understood.rules)
    used = [phrase for phrase in draft.style.avoid_phrase if says(draft.content, phrase) and not says(asked, phrase)]
    return " ".join(f"Do not say “{phrase}”." for phrase in used)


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
    """Object to an offered time that is no longer free.

    A reply may wait for days, so this runs again when it is shown and when it is approved.
    """
    case, length = draft.case, timedelta(minutes=meeting.availability(draft.case).get("minutes", 0))
    for offer in meeting.offers(case):
        day, clock = (
            rf"(?<![\d:]){offer.day}(?![\d:])",
            rf"(?<!\d)0?(?:{offer.hour}|{offer.hour % 12 or 12})[:.]{offer:%M}",
        )
        if not any(re.search(day, line) and re.search(clock, line) for line in draft.content.splitlines()):
            continue
        clashes = case.context.agenda.conflicts(offer, offer + length, ignoring=case.run)
        if clashes or offer < case.now:
            why = f"is now taken by “{clashes[0].title}”" if clashes else "has passed"
            return f"{offer:%A %d %B at %H:%M} {why}. Take it out of the reply, or start over for new times."
    return ""


def find_links(text: str) -> list[str]:
    """Web and mail addresses."""
    return [link.rstrip(".,;:!?'/") for link in LINKS.findall(text)]


def not_on_thread(recipients: str, email: Email) -> list[str]:
    thread = {address.lower() for address in addresses_in(email.author, *email.reply_to, *email.to, *email.cc)}
    return [address for address in addresses_in(recipients) if address.lower() not in thread]


def _planned_times(draft: Draft) -> list[datetime]:
    """The start and end of the booked meeting, or of each offered time."""
    if event := meeting.booked(draft.case):
        return [event.start, event.end]
    length = timedelta(minutes=meeting.availability(draft.case).get("minutes", 0))
    return [moment for start in meeting.offers(draft.case) for moment in (start, start + length)]


CHECKS: list[tuple[str, Callable[[Draft], str | None]]] = [
    ("No placeholder is left", no_placeholder),
    ("Links have a source", links_have_a_source),
    ("Recipients were on the thread", recipients_on_thread),
    ("No phrase that you avoid", no_avoided_phrase),
]
