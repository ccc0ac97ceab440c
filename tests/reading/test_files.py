import json
import shutil
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from agent.errors import InputError
from agent.mail.reading import mbox as mbox_module
from agent.mail.reading.files import Unreadable, read_mails
from tests.reading.letters import letter, mbox

FIELDS = {"author": "Noor Haddad <noor@quay.example>", "to": "sam@dock.example", "subject": "Crates"}
FIELDS["email_thread"] = "Grüße.\nFrom Monday on?"
LINE = json.dumps(FIELDS, ensure_ascii=False)
EML = letter(FIELDS["email_thread"])
FILES = {
    "eml": EML.decode(),
    "mbox": mbox(EML.replace(b"\nFrom M", b"\n>From M")).decode(),
    "unescaped mbox": mbox(EML).decode(),
    "object": json.dumps(FIELDS, indent=2),
    "list": f"[\n{LINE}\n]",
    "lines": f"\n{LINE}\n  \n",
}


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_one_mail_reads_the_same_however_it_came(text, encoding, line_end, tmp_path):
    path = tmp_path / "mail.txt"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    [email] = read_mails(FIELDS)
    assert list(read_mails(path)) == list(read_mails(path.read_bytes())) == [email]
    assert (email.sender_name, email.text) == ("Noor Haddad", FIELDS["email_thread"])


def test_an_mbox_loses_one_level_of_from_quoting():
    first, second = read_mails(mbox(letter(">From a\n>>From b\n\nFrom the desk\nNote: c"), letter("Next")))
    assert (first.text, second.text) == ("From a\n>From b\n\nFrom the desk\nNote: c", "Next")


@pytest.mark.parametrize(
    "separator", ["From - Mon Mar 01 09:00:00 2027", "From 17@xxx Mon Mar 01 09:00:00 +0000 2027", "From x", "From "]
)
def test_mbox_separators_at_any_place_in_a_block(separator, monkeypatch):
    for size in range(1, 150):
        monkeypatch.setattr(mbox_module, "BLOCK", size)
        box = "".join(f"{separator}\n{letter(text).decode()}\n" for text in "abc")
        assert [email.text for email in read_mails(box.encode())] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (mbox(b"just words", EML), "box, message 1", "not an email"),
        (mbox(letter(headers="Subject: Crowd\nCc: " + "a@b," * 1001), EML), "box, message 1 (Crowd)", "1,000 people"),
        (f'{{"author": \n{LINE}\n'.encode(), "box, line 1", "not valid JSON"),
        (f"\n\n7\n{LINE}".encode(), "box, line 3", "not a mail"),
        (LINE.encode("cp1252") + b"\n" + LINE.encode(), "box, line 1", "UTF-8"),
        (f'[{{"author": "Noor"}}, {LINE}]'.encode(), "box, item 1", '"email_thread"'),
    ],
    ids=range(6),
)
def test_a_bad_message_is_named_and_the_rest_go_on(data, name, reason):
    bad, good = read_mails(data, "box")
    assert isinstance(bad, Unreadable) and bad.name == name and reason in bad.reason
    assert good.subject == "Crates"


@pytest.mark.parametrize(
    ("data", "name", "advice"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "a.eml", "not an email.*eml"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "A.MSG", "Outlook"),
        (b"%PDF-1.7\n" + EML, "a.pdf", "not an email.*eml"),
        (b"<html><pre>\n" + EML, "a.html", "not an email.*eml"),
        (b"PK\x03\x04", "takeout.zip", "Unpack"),
        (b"\x89PNG\r\n", "shot.png", "not an email.*eml"),
        (b"BEGIN:VCALENDAR\n", "a.ics", "calendar"),
        (b"\x00\x01\x02\xff" * 9, "a.bin", "eml|UTF-8"),
        (b" \n", "a.eml", "empty"),
        (b"[]", "a.json", "no mail"),
        (b'{\n"author": "Noor",\n}', "a.json", "line 3.*comma|trailing comma"),
        (f"```json\n{json.dumps(FIELDS, indent=1)}\n```".encode(), "a.json", "code fence"),
    ],
)
def test_a_useless_file_says_what_to_do(data, name, advice):
    with pytest.raises(InputError, match=f"^{name} .*({advice})"):
        list(read_mails(data, name))


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_of_mail_is_not_taken_for_a_mail(kind, tmp_path):
    (tmp_path / "a.eml").write_bytes(EML)
    archive = Path(shutil.make_archive(str(tmp_path / "export"), kind, tmp_path, "a.eml"))
    with pytest.raises(InputError, match="Unpack it"):
        list(read_mails(archive))
    with pytest.raises(InputError, match="Bring an"):
        list(read_mails(archive.read_bytes()))


def test_a_path_that_cannot_be_opened(tmp_path):
    for path, advice in [(tmp_path / "gone.eml", "Check its name"), (tmp_path, "files inside")]:
        with pytest.raises(InputError, match=advice):
            list(read_mails(path))


def test_fields_as_people_write_them():
    [email] = read_mails(
        {"From": "Dana", "TO ": ["a@x.example", "Ito, Ken <k@x.example>"], "Email Thread": "Hi\0\ud83d"}
    )
    assert (email.author, email.to, email.text) == ("Dana", ["a@x.example", '"Ito, Ken" <k@x.example>'], "Hi")


@pytest.mark.parametrize(
    "date",
    [
        "2027-03-01T09:00:00Z",
        "2027-03-01 10:00",
        "Mon, 1 Mar 2027 04:00:00 -0500",
        "March 1, 2027 1:00 AM PST",
        "1 March 2027 10:00 GMT+1",
        1803891600,
        1803891600000,
        datetime(2027, 3, 1, 9, tzinfo=UTC),
    ],
)
def test_spellings_of_a_date(date):
    [email] = read_mails({**FIELDS, "date": date}, zone=ZoneInfo("Europe/Oslo"))
    assert email.date == datetime(2027, 3, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"date": "01/03/2027"}, "one clear day"),
        ({"date": "March 2027"}, "one clear day"),
        ({"date": "1 March 2027 10:00 IST"}, "cannot be read"),
        ({"date": "2027-03-01T10:00+99:00"}, "cannot be read"),
        ({"author": " "}, '"author" is empty'),
        ({"author": None}, 'no "author"'),
        ({"subject": 7}, '"subject" must be text'),
        ({"subject": "", "email_thread": " "}, "neither"),
    ],
)
def test_bad_fields_are_explained(change, reason):
    with pytest.raises(InputError, match=reason):
        list(read_mails({**FIELDS, **change}))
