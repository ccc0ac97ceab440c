"""Files that people bring by mistake, and what to bring instead."""

import re
from pathlib import PurePath

FROM_OUTLOOK = "In Outlook on the web choose Download, which saves an .eml file, or paste the text into the form."
THE_MAIL = "Bring the mail that it came with as an .eml file, or paste its text into the form."
UNPACK = "Unpack it, and bring the .eml or mbox files inside."

# Each kind of file by how it starts, with its name and the advice.
SIGNATURES = [
    (rb"\xd0\xcf\x11\xe0", "an Outlook .msg or older Office file", FROM_OUTLOOK),
    (rb"!BDN", "an Outlook .pst or .ost archive", "Export its mail as mbox or .eml, for example with Thunderbird."),
    (rb"\x78\x9f\x3e\x22", "Outlook's winmail.dat", THE_MAIL),
    (rb"%PDF-", "a PDF", "Save the mail itself as an .eml file, or paste its text into the form."),
    (rb"PK\x03\x04.{26}(?:\[Content_Types\]|mimetype|_rels|docProps|word/|xl/)|\{\\rtf", "a document", THE_MAIL),
    (rb"PK[\x03\x05]", "a zip archive", UNPACK),
    (rb"\x1f\x8b|BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!|.{257}ustar", "an archive", UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(?:hei|avif)", "an image", THE_MAIL),
    (rb"(?:\xef\xbb\xbf)?BEGIN:VCALENDAR", "a calendar", "Set it as your calendar in Settings, or bring its mail."),
    (rb"(?i:\s*<!doctype html|\s*<html)", "a web page", "Use your mail program's Download to get an .eml file."),
]
SUFFIXES = {
    ".msg": ("an Outlook .msg file", FROM_OUTLOOK),
    ".pdf": ("a PDF", THE_MAIL),
    ".zip": ("a zip archive", UNPACK),
    ".csv": ("a table", "Export the mail as mbox, or as JSON with author, to, subject and email_thread."),
}


def advice_by_content(head: bytes) -> str:
    """Advice for a file that starts with these bytes, or "" if it may be mail."""
    return next((_advice(*words) for start, *words in SIGNATURES if re.match(start, head, re.DOTALL)), "")


def advice_by_name(name: str) -> str:
    """What to say about a file of this name, once it has proved not to be mail."""
    words = SUFFIXES.get(PurePath(name).suffix.lower())
    return _advice(*words) if words else ""


def _advice(kind: str, instead: str) -> str:
    return f"It is {kind}, which Steward does not read. {instead}"
