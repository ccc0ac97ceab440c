"""What the built-in engine proposes first, for mail that could be mistaken for something else."""

import pytest

from tests.support.mail import raw_mail

FORWARDED = """

---------- Forwarded message ---------
From: Lettings <desk@lettings.example>
Subject: Lease

Which bank do you use? Could we meet on Friday at 3 to sign?"""


def first_step(assistant, text):
    [mail] = assistant.receive(raw_mail("Hello", f"Hi Noor,\n\n{text}"))
    assistant.correct(mail.id, "respond", just_once=True)
    [approval] = assistant.pending()
    return approval.action, approval.args.get("content", "")


@pytest.mark.parametrize(
    "text",
    [
        "Our board meets on the 20th. Could you put together a short summary by the 17th?",
        "Any chance you could give Theo a lift to football on Saturday at 9?",
        "The export has been empty since Monday. We need a fix, as the auditors call on Thursday at 10. Any idea why?",
        f"Can you check the break clause?{FORWARDED}",
    ],
)
def test_a_day_in_a_mail_about_something_else_makes_no_meeting(assistant, text):
    action, content = first_step(assistant, text)
    assert action in ("write_email", "Question")
    assert "invitation" not in content
    assert "bank" not in content


@pytest.mark.parametrize(
    ("text", "action", "words"),
    [
        ("Send me the sandbox key by Friday.", "write_email", "send that over by Friday"),
        ("I'd be grateful for your thoughts on the brochure.", "write_email", "send you my comments"),
        ("I need to know which cost centre pays for the van.", "Question", "which cost centre"),
        ("The van is blue now.", "Question", "found no question"),
    ],
)
def test_a_request_needs_no_please_or_question_mark(assistant, text, action, words):
    proposed, content = first_step(assistant, text)
    assert proposed == action
    assert words in content
