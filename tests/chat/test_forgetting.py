import pytest

from agent.runtime.transfer import export_memory
from agent.views.memory import MemoryView


def said(assistant, text):
    return next(entry.id for entry in assistant.recent(99) if entry.content == text)


@pytest.mark.parametrize("forgotten", ["I'm allergic to walnuts", "I have a walnuts allergy", "the preference"])
def test_a_fact_that_was_said_twice_leaves_every_file(steward, tmp_path, forgotten):
    assistant = steward(workspace=tmp_path / "workspace")
    for text in (
        "I'm allergic to walnuts",
        "I parked on level 3",
        "I have a walnuts allergy",
        "What do you know about me?",
    ):
        assistant.chat(text)
    assistant.remember("user", "As you know, I am allergic to walnuts.")

    def on_disk():
        return b"".join(path.read_bytes() for path in (tmp_path / "workspace").iterdir())

    assert b"walnuts" in on_disk()
    MemoryView(assistant).forget(
        assistant.preferences()[-1].id if forgotten == "the preference" else said(assistant, forgotten)
    )
    assert b"walnuts" not in on_disk()
    assert "level 3" in assistant.chat("Where did I park?")


def test_a_message_goes_with_its_copies(steward):
    assistant = steward()
    for text in ("The key is in the shed", "thanks", "the key is in the shed.", "thanks"):
        assistant.chat(text)
    MemoryView(assistant).forget(said(assistant, "The key is in the shed"))
    MemoryView(assistant).forget(said(assistant, "thanks"))
    assert [entry.content for entry in assistant.recent(99) if entry.role == "user"] == ["thanks"]


def test_forgetting_an_old_fact_keeps_the_one_that_replaced_it(steward):
    assistant = steward()
    for text in ("I live in Bergen", "Where do I live?", "I moved to Turku"):
        assistant.chat(text)
    MemoryView(assistant).forget(said(assistant, "I live in Bergen"))
    assert b"Bergen" not in export_memory(assistant.context)
    assert said(assistant, "I moved to Turku") and "Turku" in assistant.chat("Where do I live?")
