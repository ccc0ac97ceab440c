"""Split a message into its MIME parts with the standard library's parser, which is stopped at the first limit."""

import re
from collections import Counter
from email.message import Message
from email.parser import BytesFeedParser

from agent.errors import InputError
from agent.mail.reading.headers import decode_base64, decode_words
from agent.mail.reading.limits import ALLOWANCES, MAX_DEPTH, MAX_HEADER_BYTES, MB, TOO_DEEP
from agent.mail.reading.text import decode

MAX_PARAMETER_CHARS = 4000  # parsing them takes quadratic time

MEDIA_TYPE = re.compile(r"[\w.+-]{1,100}/[\w.+-]{1,100}", re.ASCII)
MAIN_HEADERS = re.compile(rb"(?i)(?:[^\r\n].*+\n)*(?:from|to|subject|date|message-id|mime-version|content-type) *:")
STRAY_LINE = re.compile(rb"(?m)^(?![!-9;-~]++ *+:|[ \t]).*+\n")
SPACED_NAME = re.compile(rb"(?m)^([!-9;-~]++) ++:")


class Part(Message):
    """A message or one of its parts. All the parts of a message count what they use in the same `used`."""

    def __init__(self, used: Counter[str], depth: int) -> None:
        super().__init__()
        self.used, self.depth = used, depth
        self.headers: dict[str, list[str]] = {}  # by lower-case name, unfolded, not yet decoded

    @property
    def type(self) -> str:
        named = MEDIA_TYPE.match(self.header("content-type"))
        return named[0].lower() if named else self.get_default_type()

    @property
    def children(self) -> list["Part"]:
        return self.get_payload() if self.is_multipart() else []  # type: ignore[return-value]

    @property
    def filename(self) -> str:
        return decode_words(self.parameter("filename", "content-disposition") or self.parameter("name"))

    def header(self, name: str) -> str:
        return self.headers.get(name, [""])[0]

    def parameter(self, name: str, header: str = "content-type") -> str:
        try:
            value = self.get_param(name, "", header)
        except (TypeError, ValueError):  # RFC 2231 pieces whose numbers make no sense
            return ""
        return value if isinstance(value, str) else decode(value[2].encode("latin-1", "replace"), value[0] or "")

    def content(self) -> bytes:
        """The body with its transfer encoding undone."""
        if self.header("content-transfer-encoding").lower() == "base64":  # the library gives up on one that is cut off
            return decode_base64(str(self.get_payload()).encode(errors="replace"))
        return self.get_payload(decode=True)  # type: ignore[return-value]

    # The parser calls the methods below as it goes.

    def set_raw(self, name: str, value: str) -> None:
        _spend(self.used, headers=len(f"{name}: {value}\n"))
        raw = value.encode("ascii", "surrogateescape").translate(None, b"\r\n").strip()
        self.headers.setdefault(name.lower(), []).append(raw.decode(errors="surrogateescape"))
        self[name] = raw[:MAX_PARAMETER_CHARS].decode(errors="replace")

    def attach(self, payload: "Part") -> None:  # type: ignore[override]
        payload.depth = self.depth + 1
        _spend_on_part(self.used, payload.depth)
        super().attach(payload)

    def get_content_type(self) -> str:
        # An attached message is left whole, since the parser would open it without undoing its transfer encoding.
        return "application/octet-stream" if self.type.startswith("message/") else self.type

    def get_boundary(self, failobj: None = None) -> str | None:  # type: ignore[override]
        return self.parameter("boundary").strip().encode(errors="replace").decode("ascii", "surrogateescape") or None


def parse(raw: bytes, inside: Part | None = None) -> Part:
    """The tree of parts in `raw`. An attached message shares the limits of the part that it is `inside`."""
    used, depth = (inside.used, inside.depth + 1) if inside is not None else (Counter[str](), 0)
    if depth:
        _spend_on_part(used, depth)
    # The parser keeps each line as an object, so a message of very short lines could cost it a gigabyte.
    _spend(used, size=len(raw), lines=max(raw.count(b"\n"), raw.count(b"\r")))
    parser, raw = BytesFeedParser(lambda: Part(used, depth)), _mend_headers(raw)
    for start in range(0, len(raw), MB):
        parser.feed(raw[start : start + MB])
    return parser.close()


def _mend_headers(raw: bytes) -> bytes:
    """Remove stray lines among the headers. The parser would start the body there, and lose the headers below."""
    head = found[0] if (found := MAIN_HEADERS.match(raw, 0, MAX_HEADER_BYTES)) else b""
    return SPACED_NAME.sub(rb"\1:", STRAY_LINE.sub(b"", head.replace(b"\r", b""))) + raw[len(head) :]


def _spend_on_part(used: Counter[str], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    _spend(used, parts=1)


def _spend(used: Counter[str], **amounts: int) -> None:
    for name, amount in amounts.items():
        used[name] += amount
        limit, refusal = ALLOWANCES[name]
        if used[name] > limit:
            raise InputError(refusal)
