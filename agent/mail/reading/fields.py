"""Read a mail that is given as named fields: a JSON object, a dict or the compose form."""

import re
from datetime import UTC, datetime, timezone, tzinfo
from typing import Any

from dateutil import parser

from agent.errors import InputError
from agent.mail.message import Email
from agent.mail.reading.headers import YEARS, decode_words, read_addresses, read_message_id
from agent.mail.reading.history import split_history
from agent.mail.reading.limits import MAX_HEADER_BYTES, MAX_MESSAGE_BYTES, TOO_LARGE
from agent.mail.reading.mime import identified
from agent.mail.reading.text import clean_body, clean_line

SHAPE = 'A mail is an object with "author", "to", "subject" and "email_thread".'
OTHER_NAMES = {"from": "author", "body": "email_thread", "text": "email_thread"}
ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}  # RFC 5322's
ZONE_HOURS |= {"CET": 1, "CEST": 2}

KEY_GAP = re.compile(r"[ -]")
YEAR_FIRST = re.compile(r"\d{4}")
EPOCH = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
OFFSET_PREFIX = re.compile(r"(?:GMT|UTC)(?=[+-])")  # dateutil would read "GMT+1" as an hour west


def read_fields(given: object, zone: tzinfo = UTC) -> Email:
    """The mail in `given`. A date without a zone is read in `zone`."""
    if not isinstance(given, dict):
        raise InputError(f"It is not a mail. {SHAPE}")
    fields = {KEY_GAP.sub("_", str(key).strip().lower()): value for key, value in given.items() if value is not None}
    fields = {name: fields[other] for other, name in OTHER_NAMES.items() if other in fields} | fields
    if missing := [name for name in ("author", "email_thread") if name not in fields]:
        raise InputError(f'It has no "{missing[0]}". {SHAPE}')
    authors, subject = _people(fields, "author"), decode_words(_text(fields, "subject"))
    text = clean_body(_text(fields, "email_thread", limit=MAX_MESSAGE_BYTES))
    if not authors:
        raise InputError('Its "author" is empty. Give a name or an address, such as Dana <dana@example.com>.')
    if not subject and not text:
        raise InputError("It has neither a subject nor any text. Give at least one.")
    split = split_history(text, subject)
    email = Email(
        author=authors[0],
        to=_people(fields, "to"),
        cc=_people(fields, "cc"),
        reply_to=_people(fields, "reply_to"),
        subject=subject,
        date=_date(fields.get("date", ""), zone),
        text=text,
        new_text=split.new_text,
        forwarded_at=split.forwarded_at,
        kind="forward" if split.forwarded else "message",
        message_id=read_message_id(_text(fields, "message_id")),
    )
    return identified(email, text)


def _text(fields: dict[str, Any], name: str, limit: int = MAX_HEADER_BYTES) -> str:
    value = fields.get(name, "")
    if not isinstance(value, str):
        raise InputError(f'Its "{name}" must be text, in quotes.')
    if len(value) > limit:
        raise InputError(TOO_LARGE if limit == MAX_MESSAGE_BYTES else f'Its "{name}" is far too long. Shorten it.')
    return value


def _people(fields: dict[str, Any], name: str) -> list[str]:
    value = fields.get(name, "")
    is_list = isinstance(value, list | tuple) and all(isinstance(person, str) for person in value)
    return read_addresses(_text({name: "; ".join(value) if is_list else value}, name))


def _date(value: object, zone: tzinfo) -> datetime | None:
    written = clean_line(str(value))[:100]
    if not written:
        return None
    advice = "Write it like 2027-01-12T10:00:00+01:00."
    try:
        date, *others = _readings(written)
    except (ValueError, ArithmeticError):
        raise InputError(f'Its "date", {written}, cannot be read. {advice}') from None
    if others or date.year not in YEARS:
        raise InputError(f'Its "date", {written}, does not name one clear day. {advice}')
    return date.replace(tzinfo=timezone(offset) if (offset := date.utcoffset()) is not None else zone)


def _readings(written: str) -> set[datetime]:
    """Every moment that a date may mean. 01/02/2027 has two, and so has one that leaves out its day or year."""
    if epoch := EPOCH.fullmatch(written):
        return {datetime.fromtimestamp(int(epoch[1]), UTC)}
    written = OFFSET_PREFIX.sub(" ", written)
    guesses = [(False, "2000-01-01"), (not YEAR_FIRST.match(written), "2004-03-03")]
    return {
        parser.parse(written, default=datetime.fromisoformat(default), dayfirst=day_first, tzinfos=_offset)
        for day_first, default in guesses
    }


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is None and name:
        if name not in ZONE_HOURS:
            raise ValueError(f"unknown time zone {name}")
        return ZONE_HOURS[name] * 3600
    return seconds
