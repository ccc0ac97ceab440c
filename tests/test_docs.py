import re
from pathlib import Path

import pytest

from agent import Settings
from agent.dining import sources
from agent.mail.tools import registry
from agent.mail.writing import checks
from tests.support.mail import REVIEW, edit, raw_mail, step

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_examples(page):
    """Runs a page's Python blocks in order, and gives the names that they define."""
    names = {"__name__": __name__}
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    assert blocks
    for block in blocks:
        exec(compile(block, page, "exec"), names)
    return names


@pytest.fixture
def extended():
    """The examples of extending.md, registered as it says."""
    names = run_examples("extending.md")
    additions = [
        (registry.CHOICES, names["ForwardInvoice"]),
        (checks.CHECKS, ("It stays calm", names["stays_calm"])),
        (sources.SOURCES, lambda settings: names["Favourites"]()),
    ]
    for entries, entry in additions:
        entries.insert(-1, entry)
    yield
    for entries, entry in additions:
        entries.remove(entry)


@pytest.mark.parametrize("page", ["api.md", "workshop.md", "reflection.md", "evaluation.md"])
def test_the_examples_run_and_their_own_assertions_hold(page):
    assert "assert " in (ROOT / "docs" / page).read_text("utf-8")
    run_examples(page)


@pytest.mark.parametrize("engine", ["assistant", "model_assistant"])
def test_the_new_tool_waits_for_approval(extended, engine, request, model_server):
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
    assert assistant.pending()[0].action == "write_email"


def test_the_new_critic_gets_a_draft_rewritten(extended, model_assistant, model_server):
    model_server.script("MailReading", {"classification": "respond", "reason": "A request."})
    drafts = [f"Thanks{mark} I'll review the contract draft by Friday{mark}" for mark in "!."]
    model_server.script("NextStep", *(step("write_email", content=draft) for draft in drafts))
    model_assistant.receive(REVIEW)
    assert "at most one exclamation mark" in model_server.prompts()[-1]
    assert "!" not in model_assistant.pending()[0].args["content"]


def test_the_new_source_answers_while_another_fails(extended, make_assistant):
    found = make_assistant().recommend("pizza in Lyon")
    assert (found.places[0].name, found.address) == ("Chez Exemple", "1 Rue Imaginaire")
    assert "Wikivoyage" in found.failures[0]


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    files = [ROOT / name for name in re.findall(r"`((?:agent|tests|benchmarks|training)/[\w/.]*)`", text)]
    assert [path for path in links + files if not path.exists()] == []
