import json
import re
from contextlib import suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import parseaddr

from hypothesis import given, settings
from hypothesis import strategies as st

from agent.errors import InputError
from agent.mail.message import Email
from agent.mail.reading.files import read_mails
from agent.mail.reading.headers import read_addresses
from agent.mail.reading.mime import read_message
from tests.reading.letters import letter, mbox, message, multipart, part

words = st.lists(st.text("abcXYZéßж会議,.'\"()<>&@=", min_size=1, max_size=9), min_size=1, max_size=12).map(" ".join)
scraps = st.sampled_from(
    [
        *'\n\r\0"<>(),;:@\\{}[]*%',
        *["\n\n", "--cut", "\nFrom x\n", "=?utf-7?q?+2AA-?=", "=?a?b?", "&#xD800;", "&#0;", "<style>", "</html>"],
        *["; name*=utf-7''+2AA-%00", "; charset=utf-16", "\nDate: 1 Jan 2027 1:1 +9999", "\nMessage-ID: <\0>"],
    ]
)
noise = scraps.map(str.encode) | st.binary(max_size=6)
values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())) | scraps, st.lists
)
RICH = message(
    multipart(
        "mixed",
        part("text/html; charset=utf-8", '<p style="font-size:1em">Hi</p><blockquote>Old</blockquote>'),
        part("text/calendar; name=a.ics", "METHOD:REQUEST"),
        part("message/rfc822", letter().decode()),
    )
)


def assert_sound(source):
    """Reading gives records that can be stored and compared, or a message for a person. Nothing else."""
    with suppress(InputError):
        results = list(read_mails(source))
        for email in (result for result in results if isinstance(result, Email)):
            stored = email.model_dump_json()
            assert "\\u0000" not in stored.replace("\\\\", "")
            assert Email.model_validate_json(stored).model_dump() == email.model_dump()  # files are kept apart
            assert re.fullmatch("[0-9a-f]{16}", email.id) and email.author
            assert email.date is None or email.date.utcoffset() is not None
            assert not re.search("[\r\n]", "".join([email.author, email.subject, *email.to, *email.references]))


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(RICH)), st.integers(0, 9), noise), max_size=8))
def test_a_damaged_message_is_read_or_refused(edits):
    raw = RICH
    for at, length, inserted in edits:
        raw = raw[:at] + inserted + raw[at + length :]
    assert_sound(raw)


@given(st.lists(noise).map(b"".join))
def test_any_bytes_are_read_or_refused(data):
    assert_sound(data)


@given(st.dictionaries(st.sampled_from(["author", "to", "subject", "email_thread", "date", "message_id"]), values))
def test_any_fields_are_read_or_refused(changes):
    fields = {"author": "Noor", "email_thread": "Hello", **changes}
    assert_sound(fields)
    assert_sound(json.dumps(fields).encode())


@given(words, words, words, st.sampled_from(["8bit", "base64", "quoted-printable"]), st.binary(max_size=200))
def test_what_the_standard_library_writes_reads_back(name, subject, text, encoding, file):
    built = EmailMessage()
    built["From"], built["Subject"] = Address(f"N{name[:8]}n", "noor", "quay.example"), subject
    built.set_content(text, cte=encoding)
    built.add_attachment(file, "application", "octet-stream", filename="a.bin")
    email = read_message(built.as_bytes())
    assert parseaddr(email.author) == (f"N{name[:8]}n", "noor@quay.example")
    assert "".join(email.subject.split()) == "".join(subject.split())
    assert (email.text, email.attachments[0].size) == (text, len(file))


@given(st.lists(scraps | words | st.just(" <a@b.example>")).map("".join))
def test_an_address_that_was_read_reads_the_same_again(field):
    for person in read_addresses(field):
        if person.endswith("<a@b.example>"):
            assert parseaddr(person)[1] == "a@b.example"
            assert [parseaddr(again)[1] for again in read_addresses(person)] == ["a@b.example"]


lines = st.sampled_from(["From x", ">From y", "From a@b Mon Mar  1 09:00:00 2027", "To: z", "", "text"])


@given(st.lists(st.lists(lines).map("\n".join), min_size=1, max_size=5))
def test_an_mbox_gives_back_what_was_put_in(bodies):
    box = mbox(*(letter(re.sub("(?m)^(>*From )", r">\1", body)) for body in bodies))
    assert list(read_mails(box)) == [read_message(letter(body)) for body in bodies]
