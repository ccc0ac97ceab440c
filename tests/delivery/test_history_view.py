"""A browser draws the History table on a canvas, so its cells are read through Streamlit's own test runner."""

from streamlit.testing.v1 import AppTest

from tests.support.mail import ACCEPT, MEETING


def history_page(assistant):
    from agent.ui.approvals.outbox import show_history
    from agent.views.approvals import ApprovalsView

    show_history(ApprovalsView(assistant))


def test_history_names_actions_in_words(assistant):
    [mail] = assistant.receive(MEETING)
    for _ in range(2):
        assistant.decide(assistant.pending()[0].id, ACCEPT)
    assistant.correct(mail.id, "ignore", just_once=True)
    page = AppTest.from_function(history_page, args=(assistant,), default_timeout=60).run()
    assert list(page.dataframe[0].value["Action"]) == ["Sorting", "Reply", "Invitation"]
