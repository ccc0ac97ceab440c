"""Composing a reply and checking it, against embedding the same mail."""

from datetime import UTC, datetime
from itertools import count

from agent.engines.builtin.replies.brief import Brief

from agent.engines.builtin.replies.composer import compose_reply
from agent.mail.message import Email
from agent.mail.writing.checks import check_draft
from agent.models.embedder import load_embedder
from benchmarks.measuring import Row, at_most, best_seconds

NOW = datetime(2027, 3, 3, 8, tzinfo=UTC)
MAIL = """Hi Alex,

Thanks for the notes from Monday. I have attached the revised supplier contract, with the changes to the payment terms
that we discussed. Could you review it by Friday? And which cost centre should the invoices go to?

Best,
Ida"""


def measure() -> list[Row]:
    embed, numbers = load_embedder().embed, count()

    def reply() -> None:
        subject = f"Contract {next(numbers)}"  # a new mail each time, so that nothing is cached
        email = Email(author="Ida Berg <ida@fjord.example>", subject=subject, text=MAIL, new_text=MAIL, date=NOW)
        brief = Brief(email=email, owner_name="Alex Morgan", now=NOW)
        assert all(check.passed for check in check_draft(email.sender, compose_reply(brief), brief))

    ratio = best_seconds(reply) / best_seconds(lambda: embed(MAIL))
    return [at_most("Composing and checking a reply, against embedding the mail", ratio, 0.25)]
