"""Reads the examples. They are model-written and model-labelled, and everyone in them is invented.

A line of mails/<kind>.txt is `envelope | subject | body`. In the body " / " breaks a line, ME is the owner's first
name, and » starts a sentence that asks the owner for an answer. The envelope is any of:

    in, out        from a colleague, or from outside
    name@          the sender's mailbox, when it is not a person's
    cc, few, many  the owner is only copied, or one of three recipients, or one of eight
    list, post, unsub, auto    see HEADERS
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agent.engines.builtin.triage.kinds import KINDS
from agent.engines.builtin.triage.sentences import own_words, split_sentences
from agent.mail.message import Email
from agent.mail.reading.history import split_history

FOLDER = Path(__file__).parent
ASKS = "»"
BETWEEN_PEOPLE = ("status", "fyi", "answer", "forward")
OWNERS = ("Sam", "Alex", "Noor", "Jeff", "Maria", "Wei", "Steve", "Kate", "Ade", "Lars", "Yuki", "Pat")
OWNER_ADDRESS = "owner@firm.example"
HEADERS = {
    "list": {"list-id": "<all.lists.example>"},
    "post": {"list-post": "<mailto:all@lists.example>"},
    "unsub": {"list-unsubscribe": "<https://lists.example/leave>"},
    "auto": {"auto-submitted": "auto-generated"},
}
SIGNATURES = (
    "",
    "",
    "",
    "\n\nThanks,\nMorgan",
    "\n\nBest regards,\nChris Doyle",
    "\n\nJ. Whitfield\nSenior Director\nTel 555-0134\nFax 555-0178",
)


class Example(NamedTuple):
    kind: str
    owner_name: str
    email: Email
    sentences: list[tuple[str, bool]]  # each with whether it asks

    @property
    def label(self) -> str:
        return KINDS[self.kind].classification

    def envelopes(self) -> Iterator[Email]:
        """The mail as written, and as it would be pasted in: no headers, and to an address Steward does not know."""
        yield self.email
        if self.kind in ("copied", "discussion"):  # only the envelope says that these are meant for others
            yield self.email.model_copy(
                update={"headers": self.email.headers | {"precedence": "bulk"} if self.email.headers else {}}
            )
        else:
            author = self.email.author.replace("firm.example", "elsewhere.example")
            yield self.email.model_copy(update={"author": author, "to": [], "cc": [], "headers": {}})


def read_examples() -> list[Example]:
    return [_example(kind, line) for kind in KINDS for line in read_lines(FOLDER / "mails" / f"{kind}.txt")]


def read_sentences() -> list[tuple[str, bool]]:
    return [(line.removeprefix(ASKS), line.startswith(ASKS)) for line in read_lines(FOLDER / "sentences.txt")]


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]


def _example(kind: str, line: str) -> Example:
    dice = random.Random(line)
    owner = dice.choice(OWNERS)
    envelope, subject, body = (
        part.strip() for part in line.replace(" ME", f" {owner}").replace("»ME", f"»{owner}").split("|", 2)
    )
    flags = envelope.split()
    mailbox = next((flag for flag in flags if flag.endswith("@")), "")
    marked = body.replace(" / ", "\n\n") + ("" if mailbox else dice.choice(SIGNATURES))
    text = marked.replace(ASKS, "")
    others = [f"person{n}@firm.example" for n in range(7 if "many" in flags else 2 if "few" in flags else 0)]
    is_to_owner = "cc" not in flags and not ("list" in flags and not mailbox)
    email = Email(
        author=f"{mailbox or 'person@'}{'firm' if 'in' in flags else 'elsewhere'}.example",
        to=[OWNER_ADDRESS if is_to_owner else "others@firm.example", *others],
        cc=[OWNER_ADDRESS] if "cc" in flags else [],
        subject=subject,
        text=text,
        new_text=text,
        forwarded_at=split_history(text, subject).forwarded_at,
        headers={name: value for flag in flags for name, value in HEADERS.get(flag, {}).items()},
    )
    # Notices and bulk mail are full of requests in form ("Please update your card"), which would blur the labels.
    is_personal = KINDS[kind].classification == "respond" or kind in BETWEEN_PEOPLE
    written = own_words(email.model_copy(update={"new_text": marked})) if is_personal else ""
    return Example(kind, owner, email, [(s.replace(ASKS, ""), ASKS in s) for s in split_sentences(written)])
