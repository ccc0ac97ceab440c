from base64 import b64encode
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from agent.errors import InputError
from agent.mail.reading.files import read_mails
from agent.mail.reading.headers import decode_words, read_addresses
from agent.mail.reading.mime import read_message
from tests.reading.letters import letter, message, multipart, part

INNER = "From: Ida Berg <ida@mill.example>\nSubject: =?utf-8?q?Ger=C3=BCst?=\n\nCan you sign by Friday?"
CALENDAR = "BEGIN:VCALENDAR\nMETHOD:{}\nBEGIN:VEVENT\nSUMMARY:Dock \n walk\nEND:VEVENT\nEND:VCALENDAR"


@pytest.mark.parametrize(
    ("field", "people"),
    [
        ('"Ito, Ken" <ken@a.example>, eva@b.example', ['"Ito, Ken" <ken@a.example>', "eva@b.example"]),
        (
            "Ito, Ken <k@a.example>, van Dijk, Eva <e@b.example>",
            ['"Ito, Ken" <k@a.example>', '"van Dijk, Eva" <e@b.example>'],
        ),
        ("=?utf-8?q?M=C3=BCller=2C_Jo?= <jo@a.example>", ['"Müller, Jo" <jo@a.example>']),
        ('"=?utf-8?b?Wm/Dqw==?=" <zoe@a.example>', ["Zoë <zoe@a.example>"]),
        ("ken@a.example (Ken Ito); 'Eva' [mailto:eva@b.example]", ["Ken Ito <ken@a.example>", "Eva <eva@b.example>"]),
        ("Crew: ken@a.example eva@b.example;", ["ken@a.example", "eva@b.example"]),
        ("boss@a.example <thief@b.example>", ['"boss@a.example" <thief@b.example>']),
        ("=?utf-8?q?=3Cboss=40a.example=3E?= <thief@b.example>", ['"<boss@a.example>" <thief@b.example>']),
        ("=?utf-8?q?Ken=0D=0ABcc=3A_x?= <ken@a.example>", ['"Ken Bcc: x" <ken@a.example>']),
        ("Ken Ito <ken@a.example", ["Ken Ito <ken@a.example>"]),
        ("undisclosed-recipients:;", []),
        ("Ken Ito", ["Ken Ito"]),
    ],
)
def test_addresses(field, people):
    assert read_addresses(field) == people


@pytest.mark.parametrize(
    ("header", "text"),
    [
        ("Re: =?ISO-8859-1?Q?caf=E9?= at 3", "Re: café at 3"),
        ("=?utf-8?b?R3LD?= =?UTF-8?b?vMOfZQ?=", "Grüße"),
        ("Größe =?utf-8*de?q?=E2=82=AC5?=", "Größe €5"),
        ("=?nonsense?q?plain?= =?punycode?q?_text?=", "plain text"),
        ("=?utf-7?q?a+2AA-=00b?=", "ab"),
    ],
)
def test_encoded_headers(header, text):
    assert decode_words(header) == text


def test_a_raw_byte_in_an_encoded_word_is_in_that_words_charset():
    head = b"From: =?iso-8859-1?Q?J\xf8rn?= <j@quay.example>\nSubject: =?iso-8859-1?Q?Sm\xf8r\x85?= \xff\n\nHei"
    for email in (read_message(head), *read_mails(head)):
        assert (email.sender_name, email.subject) == ("Jørn", "Smør… \ufffd")


def test_an_attached_mail_may_be_encoded():
    attached = part("message/rfc822", b64encode(INNER.encode()).decode(), "Content-Transfer-Encoding: base64")
    assert read_message(message(multipart("mixed", attached))).text.endswith("Can you sign by Friday?")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "“Voilà”, 5 €"),
        ("us-ascii", "utf-8", "Grüße"),
        ("KOI8-R", "koi8-r", "Привет"),
        ("gb2312", "gbk", "會議"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("x-sjis", "cp932", "会議①"),
        ("iso-2022-jp", "iso2022_jp", "会議"),
        ("windows-874", "cp874", "สวัสดี"),
        ("zlib", "utf-8", "Grüße"),
    ],
)
def test_charsets(label, codec, text):
    assert read_message(letter(text, f'Content-Type: text/plain; charset="{label}"', codec)).text == text


def test_a_broken_escape_spoils_only_its_own_character():
    raw = letter("Hello \x1b.J\x1bNa", "Content-Type: text/plain; charset=iso-2022-jp-2")
    assert read_message(raw).text.startswith("Hello")


@pytest.mark.parametrize(
    ("header", "date"),
    [
        ("Mon, 1 Mar 2027 09:00:00 +0100 (CET)", datetime(2027, 3, 1, 8, tzinfo=UTC)),
        ("1 Mar 2027 09:00 -0000", datetime(2027, 3, 1, 9, tzinfo=UTC)),
        ("31 Dec 9999 23:59:59 -1200", None),
        ("31 Feb 2027 09:00 +0000", None),
        ("soon", None),
    ],
)
def test_dates_are_aware_or_absent(header, date):
    assert read_message(letter(headers=f"Date: {header}")).date == date


def test_thread_and_list_headers_survive_a_stray_line():
    headers = "Received: by a\nbroken fold\nList-Id: <crew.example>\nReferences: <a@x>\n <b@x>\nIn-Reply-To: <c@x>"
    email = read_message(letter(headers=f"{headers}\nMessage-ID: d@x\nReply-To: desk@quay.example"))
    assert (email.message_id, email.references) == ("<d@x>", ["<a@x>", "<b@x>", "<c@x>"])
    assert (email.headers, email.reply_to) == ({"list-id": "<crew.example>"}, ["desk@quay.example"])


def test_a_body_may_follow_the_headers_at_once():
    assert read_message(b"From: a@b.example\nHello there,\nNote: it is late").text == "Hello there,\nNote: it is late"


def test_attachments_are_listed_and_not_read():
    built = EmailMessage()
    built["From"] = "noor@quay.example"
    built.set_content("See the list.")
    built.add_alternative("<p>See the <b>list</b>.</p>", subtype="html")
    built.add_attachment(bytes(1000), "application", "pdf", filename="Übersicht " * 9 + ".pdf")
    built.add_attachment("secret\n", filename="notes.txt")
    email = read_message(built.as_bytes())
    assert email.text == "See the list."
    assert [(file.name, file.size) for file in email.attachments] == [
        ("Übersicht " * 9 + ".pdf", 1000),
        ("notes.txt", 7),
    ]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (multipart("alternative", part("text/plain", " "), part("text/html", "<p>Rich</p>")), "Rich"),
        (multipart("mixed", part("text/plain", "A"), part("image/png", "x"), "\nB"), "A\n\nB"),
        (multipart("mixed", multipart("mixed", "\nA", boundary="cut2"), "\nB"), "A\n\nB"),
        (part("multipart/mixed; boundary=cut", "preamble\n--cut\n\nCut off"), "Cut off"),
        (part("multipart/mixed", "No boundary\n--\nNoor"), "No boundary\n--\nNoor"),
        (part("text/plain; format=flowed", "One \nline\n> and \n> a quote"), "One line\n> and a quote"),
        (part("text/plain; format=flowed; delsp=yes", "Un \nbroken"), "Unbroken"),
        (part("text/plain", "SGVsbG8gd", "Content-Transfer-Encoding: BASE64"), "Hello"),
        (part("text/plain", "Gr=C3=BC=\n=C3=9Fe", "Content-Transfer-Encoding: quoted-printable"), "Grüße"),
        (part("text/plain; charset*=a; charset*0=b", "Odd"), "Odd"),
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_bodies(content, text, line_end):
    assert read_message(message(content).replace(b"\n", line_end)).text == text


def test_an_attached_mail_is_new_text_even_below_history():
    note = "Please handle.\n\n-----Original Message-----\nOld news"
    email = read_message(message(multipart("mixed", part("text/plain", note), part("message/rfc822", INNER))))
    assert (email.kind, email.sender, email.attachments[0].name) == ("forward", "noor@quay.example", "Gerüst.eml")
    assert "Ida Berg" in email.new_text and "sign by Friday?" in email.new_text
    assert email.own_text == "Please handle."
    assert "Old news" in email.text and "Old news" not in email.new_text


def test_what_a_bounce_returns_is_not_new():
    parts = ["\nNot delivered.", part("message/delivery-status", "Status: 5.1.1"), part("message/rfc822", INNER)]
    email = read_message(message(multipart("report", *parts)))
    assert (email.kind, email.new_text) == ("bounce", "Not delivered.\n\nStatus: 5.1.1")
    assert "sign by Friday?" in email.text


def test_a_bounce_in_plain_text():
    body = "No such user.\n\n--- Below this line is a copy of the message.\n\n" + INNER
    email = read_message(letter(body, "From: MAILER-DAEMON@quay.example\nSubject: failure notice"))
    assert (email.kind, email.new_text) == ("bounce", "No such user.")


@pytest.mark.parametrize(("method", "kind"), [("REQUEST", "invitation"), ("CANCEL", "message")])
def test_a_calendar_is_kept_as_it_came(method, kind):
    calendar = CALENDAR.format(method)
    email = read_message(message(multipart("alternative", "\nJoin us.", part("text/calendar", calendar))))
    assert (email.kind, email.calendar, email.text, email.attachments) == (kind, calendar, "Join us.", [])


@pytest.mark.parametrize(
    ("plain", "is_placeholder"),
    [
        ("Your mail program cannot show the rich version of this message.", True),
        ("Bitte im Browser öffnen:\nhttps://quay.example/1", True),
        ("Can you *sign* the lease?", False),
        ("Lease 12 is ready.\nRent: 900\nStart: May\nTerm: two years", False),
    ],
)
def test_a_placeholder_gives_way_to_the_html_and_the_id_stays(plain, is_placeholder):
    versions = part("text/plain", plain), part("text/html", "<p>Can you <b>sign</b> the lease?</p>")
    email = read_message(message(multipart("alternative", *versions)))
    assert email.text == ("Can you sign the lease?" if is_placeholder else plain)
    assert email.id == read_message(letter(plain)).id


def test_scans_without_a_message_id_are_told_apart():
    def scan(day, page):
        content = multipart("mixed", "\nScanned.", part("application/pdf; name=scan.pdf", f"page\n{page}"))
        return message(f"Date: {day} Mar 2027 09:00 +0000\n{content}")

    assert len({read_message(raw).id for raw in (scan(1, "a"), scan(1, "b"), scan(2, "a"))}) == 3
    assert read_message(scan(1, "a")).id == read_message(scan(1, "a").replace(b"\n", b"\r\n")).id


def test_an_id_is_the_one_that_released_workspaces_hold():
    html = part("text/html", '<ul><li><a href="https://quay.example">Crates</a></ul>')
    raw = message("Message-ID: <1@quay.example>\n" + multipart("mixed", html, part("message/rfc822", INNER)))
    assert read_message(raw).id == "e5b531ec5152e182"


def test_a_copied_message_id_hides_nothing():
    first, second = (read_message(letter(text, "Message-ID: <1@quay.example>")) for text in ("Yes", "No"))
    assert first.id != second.id


def test_text_that_is_no_mail_is_refused():
    with pytest.raises(InputError, match="not an email"):
        read_message(b"Shopping: milk, eggs\n\nand bread")
