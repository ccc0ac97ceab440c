import json
import subprocess
import sys
from pathlib import Path

import pytest

from agent.mail.reading import limits
from agent.mail.reading.files import read_mails
from agent.mail.reading.limits import CUT_MARK, MAX_LINES, MAX_MESSAGE_BYTES, MB
from agent.mail.reading.mime import read_message
from tests.reading.letters import HEAD, letter, mbox, message, multipart, part

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux resource limits")

HTML = "Content-Type: text/html"
JSON = b'{"author": "Noor", "email_thread": "ok", "more": %b}'


@pytest.fixture(scope="module")
def read_capped(tmp_path_factory):
    path, command = tmp_path_factory.mktemp("limits") / "mail", [sys.executable, "-m", "tests.reading.capped"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as reader:

        def read(data):
            path.write_bytes(data)
            print(path, file=reader.stdin, flush=True)
            answer = reader.stdout.readline()
            assert answer, "The reader ran out of memory or time."
            return json.loads(answer)

        yield read
    path.unlink()


def sized(size):
    start = message(part("multipart/mixed; boundary=cut", "--cut\n\nok\n--cut\n" + part("image/png", "")))
    return (start + (b"a" * 76 + b"\n") * (size // 76))[: size - 1] + b"\n"


def nested(depth, content="\nok"):
    for level in range(depth):
        content = multipart("mixed", content, boundary=f"level{level}")
    return message(content)


def json_sized(size):
    return JSON % (b'"%b"' % (b"a" * (size - len(JSON))))


REFUSED = {
    "size": (sized, MAX_MESSAGE_BYTES, "larger than 35 MB"),
    "size in an mbox": (lambda size: mbox(sized(size)[:-1], letter("ok")), MAX_MESSAGE_BYTES, "larger than 35 MB"),
    "lines": (lambda n: message(multipart("mixed", "\nok", part("image/png", "a\n" * (n - 13)))), MAX_LINES, "lines"),
    "depth": (nested, limits.MAX_DEPTH, "nested"),
    "attached depth": (lambda n: message(part("message/rfc822", "") * n + "\nok"), limits.MAX_DEPTH, "nested"),
    "parts": (lambda n: message(multipart("mixed", *["\nok"] * n)), limits.MAX_PARTS, "parts"),
    "headers": (lambda n: message("X: ".ljust(n - len(HEAD) - 1, "a") + "\n\nok"), limits.MAX_HEADER_BYTES, "headers"),
    "people": (lambda n: letter("ok", "Cc: " + "a@b.example, " * n), limits.MAX_ADDRESSES, "people"),
    "JSON size": (lambda size: b"[%b]" % json_sized(size - 2), MAX_MESSAGE_BYTES, "JSON Lines"),
    "JSON line": (lambda size: json_sized(size) + b"\n" + JSON % b"0", MAX_MESSAGE_BYTES, "35 MB"),
    "JSON values": (lambda n: JSON % (b"[%b0]" % (b"0," * (n - 4))), limits.MAX_JSON_MARKS, "values"),
}


@pytest.mark.parametrize(("build", "limit", "reason"), REFUSED.values(), ids=REFUSED)
def test_a_message_is_read_at_a_limit_and_refused_past_it(read_capped, build, limit, reason):
    within = read_capped(build(limit))
    refusal, *rest = read_capped(build(limit + 1))
    assert all(text.endswith("ok") for text in within)
    assert reason in refusal and rest == within[1:]


SHORTENED = {
    "text": (lambda n: letter("ok".rjust(n, "a")), limits.MAX_TEXT_CHARS),
    "HTML depth": (lambda n: letter("<html><body>" + "<b>" * (n - 2) + "ok", HTML), limits.MAX_HTML_DEPTH),
    "markup": (lambda n: letter("<!--" + "-->ok".rjust(n - 4, "a"), HTML), limits.MAX_BODY_BYTES),
}


@pytest.mark.parametrize(("build", "limit"), SHORTENED.values(), ids=SHORTENED)
def test_long_text_is_cut_with_a_mark(read_capped, build, limit):
    assert read_capped(build(limit))[0].endswith("ok")
    assert read_capped(build(limit + 1))[0].endswith(CUT_MARK)


def test_long_fields_are_shortened():
    fits, over = (read_message(letter(headers="Subject: " + "a" * (limits.MAX_FIELD_CHARS + n))) for n in (0, 1))
    assert (fits.subject[-1], over.subject[-1], len(over.subject)) == ("a", "…", limits.MAX_FIELD_CHARS)
    ids = [f"<{number}@x>" for number in range(limits.MAX_REFERENCES + 1)]
    assert read_message(letter(headers="References: " + " ".join(ids[1:]))).references == ids[1:]
    assert read_message(letter(headers="References: " + " ".join(ids))).references == [ids[0], *ids[2:]]


QUOTED_PRINTABLE = part("message/rfc822", "", "Content-Transfer-Encoding: quoted-printable")
COSTLY = {
    "blank lines": lambda: letter("\n" * 34 * MB),
    "wide characters": lambda: letter("😀" + "a" * 34 * MB),
    "deep and large": lambda: nested(limits.MAX_DEPTH, "\n" + "a\n" * 8 * MB),
    "encoded again and again": lambda: message(QUOTED_PRINTABLE * limits.MAX_DEPTH + "\n" + "a" * 30 * MB),
    "deep and long": lambda: nested(limits.MAX_DEPTH, "\n" + "a\n" * (MAX_LINES - 200)),
    "carriage returns": lambda: letter("a\r" * 16 * MB),
    "dashes": lambda: message(multipart("mixed", "\n" + "-" * 30 * MB, boundary="-" * 3000)),
    "empty parts": lambda: message(part("multipart/mixed; boundary=b", "--b\n" * 5 * MB)),
    "stray header lines": lambda: message("x\n" * 200_000 + "To: a\n\nok"),
    "brackets": lambda: letter(headers="From: " + '(<"\\' * 100_000),
    "open quotes": lambda: letter(headers="From: " + '\\"' * 200_000),
    "open encoded words": lambda: letter(headers="From: " + "=?a?q?" * 80_000),
    "parameters": lambda: letter(headers='Content-Type: text/plain; charset="' + ";" * 400_000),
    "accents": lambda: letter("a" + "\u0301\u0316" * 50_000),
    "attributions": lambda: letter("On 1:00\n" * 12_000),
    "forwards": lambda: letter("-- Forwarded message\n" * 4000),
    "labels": lambda: letter("a:\n" * 33_000, "Subject: " + "[a] " * 240),
    "links": lambda: letter('<a href="http://a.b">' + "<i>a</i>" * 200_000, HTML),
    "open tags": lambda: letter("<b>" * 300_000 + "</i>" * 100_000, HTML),
    "stray end tags": lambda: letter("<b>" * 900 + "</i>" * 100_000, HTML),
    "attributes": lambda: letter("<p " + " ".join(f"a{n}" for n in range(200_000)) + ">", HTML),
    "open styles": lambda: letter("<style>" + "/*{<style " * 200_000, HTML),
    "nested JSON": lambda: b"[" * 500_000,
    "empty objects": lambda: b"[" + b"{}," * 10 * MB + b"{}]",
    "leading space": lambda: b" \n" * 30_000 + b"x",
    "long date": lambda: b'{"author": "Noor", "email_thread": "ok", "date": "%b"}' % (b"1 " * MB),
}


@pytest.mark.parametrize("build", COSTLY.values(), ids=COSTLY)
def test_costly_input_stays_within_the_caps(read_capped, build):
    assert len(read_capped(build())) == 1


def test_an_mbox_is_read_only_as_far_as_it_is_asked_for(tmp_path):
    path = tmp_path / "box"
    path.write_bytes(mbox(letter("first"), letter("a\n" * MB)))
    mails = read_mails(path)
    assert next(mails).text == "first"
    with path.open("ab") as file:
        file.write(mbox(letter("added meanwhile")))
    assert list(mails)[-1].text == "added meanwhile"
