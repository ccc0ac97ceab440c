"""What someone who uses Steward from Python sees."""

import pytest
from langchain_core.callbacks import get_usage_metadata_callback

from agent import InputError, ServiceError
from tests.chat.replies import reading
from tests.support.mail import raw_mail
from tests.support.model_server import TEXT, Raw


def test_mails_and_approvals_print_briefly(assistant):
    [mail] = assistant.receive(
        raw_mail("Contract draft", "Could you review the contract by Friday?\n\n" + "Words. " * 300)
    )
    [approval] = assistant.pending()
    assert [len(show(it)) < 260 for it in (mail, approval) for show in (repr, str)] == [True] * 4
    assert ("Contract draft" in repr(mail), approval.id in repr(approval)) == (True, True)


def test_the_built_in_engine_streams_what_it_logs(assistant):
    for text in ("I'm vegetarian.", "pizza in Port Ellery"):
        assert "".join(assistant.stream_chat(text)) == assistant.recent(1)[0].content
    with pytest.raises(InputError):
        assistant.stream_chat(" ")


def test_a_models_answer_comes_in_pieces_and_its_failure_is_raised(model_assistant, model_server):
    model_server.script("ChatReading", reading())
    model_server.script(TEXT, "\nOnce upon a time, there was a mail.\n", Raw(status=401))
    with get_usage_metadata_callback() as usage:
        pieces = list(model_assistant.stream_chat("Tell me a story"))
    assert (len(pieces) > 2, "".join(pieces)) == (True, "Once upon a time, there was a mail.")
    assert usage.usage_metadata
    with pytest.raises(ServiceError, match="API key"):
        list(model_assistant.stream_chat("Tell me another"))
