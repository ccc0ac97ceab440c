"""Composing a reply and checking it, against embedding the same mail."""

from datetime import UTC, datetime
from itertools import count

from agent import Assistant, Settings
from agent.mail.case import Case
from agent.mail.message import Mail
from agent.mail.writing.checks import check_draft
from agent.mail.writing.draft import Draft
from agent.models.embedder import load_embedder
from benchmarks.measuring import Row, at_most, best_ratio

NOW = datetime(2027, 3, 3, 8, tzinfo=UTC)
MAIL = """Hi Alex,

Thanks for the notes from Monday. I have attached the revised supplier contract, with the changes to the payment terms
that we discussed. Could you review it by Friday?

Best,
Ida"""


def measure() -> list[Row]:
    embed, numbers = load_embedder().embed, count()

    def reply() -> None:
        subject = f"Contract {next(numbers)}"  # a new mail each time, so that nothing is cached
        case = Case(context, mail.model_copy(update={"subject": subject, "reading": reading}))
        args = context.engine.next_step(case).args
        assert all(check.passed for check in check_draft(Draft(args["to"], args["content"], case)))

    with Assistant(Settings(owner="Alex Morgan <alex@fjord.example>", workspace=""), now=lambda: NOW) as assistant:
        context = assistant.context
        mail = Mail(author="Ida Berg <ida@fjord.example>", text=MAIL, new_text=MAIL, received_at=NOW)
        reading = context.engine.read_mail(context, mail)
        ratio = best_ratio(reply, lambda: embed(MAIL))
    return [at_most("Composing and checking a reply, against embedding the mail", ratio, 0.25)]
