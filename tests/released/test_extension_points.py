"""The first release had tools, checks and sources added to lists inside the package. That still works."""

import pytest

from agent.dining import sources
from agent.dining.findings import Findings
from agent.dining.places import Credit, Place
from agent.mail.tools import registry
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import send
from agent.mail.writing import checks
from tests.support.mail import REVIEW, edit, raw_mail, step


class ForwardInvoice(Tool):
    """Pass an invoice on to accounts."""

    name = "forward_invoice"
    label = "Forward to accounts"
    answers = ("accept", "edit", "ignore")

    note: str

    @classmethod
    def suggest(cls, case):
        return cls(note="Please pay.") if "Invoice" in case.mail.subject and not case.done(cls.name) else None

    def run(self, case, call_id):
        send(case, call_id, "accounts@example.com", f"Fwd: {case.mail.subject}", self.note)
        return {"outcome": "Forwarded"}


class Favourites:
    name = "our favourites"

    def search(self, wish):
        return Findings([Place(name="Chez Exemple", description="Pizza.", credits=[Credit(source=self.name)])])


@pytest.fixture(autouse=True)
def extended():
    additions = [
        (registry.CHOICES, ForwardInvoice),
        (checks.CHECKS, ("It stays calm", lambda draft: "No exclamation marks." * ("!" in draft.content))),
        (sources.SOURCES, lambda settings: Favourites()),
    ]
    for entries, entry in additions:
        entries.insert(-1, entry)
    yield
    for entries, entry in additions:
        entries.remove(entry)


@pytest.mark.parametrize("engine", ["assistant", "model_assistant"])
def test_a_listed_tool_waits_for_approval(engine, request, model_server):
    model_server.script("MailReading", {"classification": "respond", "reason": "A request."})
    reply = step("write_email", content="The invoice will be paid by Friday.")
    model_server.script("NextStep", step("forward_invoice", args={"note": "For you."}), reply)
    assistant = request.getfixturevalue(engine)
    assistant.receive(raw_mail("Invoice 17", "Could you pay the invoice by Friday?"))
    [approval] = assistant.pending()
    assert (approval.action, assistant.sent()) == ("forward_invoice", [])
    assistant.decide(approval.id, edit(note="Urgent."))
    [message] = assistant.sent()
    assert (message["To"], message.get_content().split()[0]) == ("accounts@example.com", "Urgent.")
    assert assistant.pending()[0].action in ("write_email", "Question")


def test_a_listed_check_gets_a_draft_rewritten(model_assistant, model_server):
    model_server.script("MailReading", {"classification": "respond", "reason": "A request."})
    drafts = [f"Thanks{mark} I'll review the contract draft by Friday{mark}" for mark in "!."]
    model_server.script("NextStep", *(step("write_email", content=draft) for draft in drafts))
    model_assistant.receive(REVIEW)
    assert "No exclamation marks" in model_server.prompts()[-1]
    assert "!" not in model_assistant.pending()[0].args["content"]


def test_a_listed_source_is_asked(assistant):
    assert assistant.recommend("pizza in Lyon").places[0].name == "Chez Exemple"
