"""What importing a mail costs beside its embedding, and how a search grows with the mail.

Embedding 50,000 mails would take a quarter of an hour and is not what is measured, so the bulk has made-up vectors:
50 real ones, with noise. Each mail has its own text, and every query is embedded for real.
"""

import random
import statistics
from email.message import EmailMessage
from time import process_time

import numpy as np

from agent import Assistant
from agent.mail.archive.history import PastMail, history_table
from agent.mail.message import Email
from agent.mail.reading.mime import read_message
from agent.mail.triage.excerpts import mail_vector
from agent.models.embedder import DIMENSIONS, load_embedder, pack
from benchmarks.measuring import Row, at_most, new_assistant, seconds
from benchmarks.search import TEXTS
from tests.support.mail import NOW, OWNER

QUERIES = ("where is the spare key?", "trip to Norway", "from:sender7 budget", '"paid for the piano"', "zebra")
ROUNDS, IMPORTED = 5, 40


def measure() -> list[Row]:
    small, large = _search_seconds(5_000), _search_seconds(50_000)
    return [
        at_most("Importing a mail, against embedding it", _import_cost(), 1.5),
        at_most("Mail search, 50,000 mails against 5,000", large[1] / small[1], 10, digits=1),
        Row("Mail search over 50,000 mails", f"{large[1] * 1000:.0f} ms"),
        Row("The first search over 50,000 mails, which builds the index", f"{large[0]:.1f} s"),
    ]


def _import_cost() -> float:
    """In processor time, and taking turns, so that a busy machine does not tilt it."""
    embed, ratios = load_embedder().embed, []
    with new_assistant() as assistant:
        assistant.import_history(_raw(0))
        for first in range(1, ROUNDS * IMPORTED, IMPORTED):
            raws = [_raw(number) for number in range(first, first + IMPORTED)]
            mbox = b"".join(b"From sender Tue Mar  4 10:00:00 2031\n" + raw + b"\n" for raw in raws)
            emails, start = list(map(read_message, raws)), process_time()
            for email in emails:
                mail_vector(email, embed)
            embedded = process_time()
            assistant.import_history(mbox)
            ratios.append((process_time() - embedded) / (embedded - start))
    return statistics.median(ratios)


def _search_seconds(size: int) -> tuple[float, float]:
    """The first search, and the median of later ones."""
    with new_assistant() as assistant:
        _fill(assistant, size)
        first = seconds(assistant.search, "first")
        return first, statistics.median(seconds(assistant.search, query) for query in QUERIES * 5)


def _fill(assistant: Assistant, size: int) -> None:
    noise, embed = np.random.default_rng(0), load_embedder().embed
    real = [mail_vector(Email(author="", text=_text(number)), embed) for number in range(50)]
    mails = []
    for number in range(size):
        vector = real[number % len(real)] + noise.normal(0, 0.02, DIMENSIONS).astype(np.float32)
        fields = {"author": _author(number), "to": [OWNER], "subject": f"Note {number}", "text": _text(number)}
        mails.append(PastMail.model_validate({**fields, "date": NOW, "vector": pack(vector / np.linalg.norm(vector))}))
    history_table(assistant.context.storage).put_all(mails)


def _raw(number: int) -> bytes:
    message = EmailMessage()
    headers = {"From": _author(number), "To": OWNER, "Subject": f"Note {number}", "Date": NOW}
    for name, value in {**headers, "Message-ID": f"<{number}@quarry.example>"}.items():
        message[name] = value
    message.set_content(_text(number))
    return bytes(message)


def _author(number: int) -> str:
    return f"Sender{number % 500} <sender{number % 500}@quarry.example>"


def _text(number: int) -> str:
    """About 90 words."""
    return "Hi Noor,\n\n" + " ".join(random.Random(number).sample(TEXTS, 10)) + f"\n\nThis is note {number}."
