import pytest
from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from agent.errors import ServiceError
from agent.models.language import LanguageModel
from agent.settings import Settings
from tests.support.model_server import TEXT, Raw
from tests.support.servers import free_port


class Colour(BaseModel):
    name: str
    shade: int | None = None


@pytest.fixture
def model(model_server):
    return LanguageModel(Settings(base_url=model_server.url, api_key="sk-very-secret"))


def test_the_schema_is_strict_and_the_key_is_sent(model, model_server):
    model_server.script("Colour", {"name": "teal", "shade": None})
    assert model.ask(Colour, "Pick one.", "Now.").name == "teal"
    [request] = model_server.requests
    schema = request["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["name", "shade"], False)
    assert request["authorization"] == "Bearer sk-very-secret"


@pytest.mark.parametrize("text", ['```json\n{"name": "teal"}\n```', '<think>{Blue?}</think>{"name": "teal"}'])
def test_wrapped_json_needs_no_repair(model, model_server, text):
    model_server.script("Colour", text)
    assert model.ask(Colour, "", "").name == "teal"
    assert len(model_server.requests) == 1


@pytest.mark.parametrize("bad", ["no idea", {"hue": 3}, Raw('{"name": "te', finish_reason="length")])
def test_a_bad_reply_gets_one_repair(model, model_server, bad):
    model_server.script("Colour", bad, {"name": "teal"})
    assert model.ask(Colour, "", "").name == "teal"
    model_server.script("Colour", bad)
    with pytest.raises(ServiceError, match="twice"):
        model.ask(Colour, "", "")
    assert len(model_server.requests) == 4


@pytest.mark.parametrize(
    ("reply", "advice", "requests"),
    [
        (Raw(status=401), "refused the API key", 1),
        (Raw(status=429), "limiting requests", 3),
        (Raw("bad key sk-very-secret", status=400), r"bad key \[hidden\]", 1),
        (Raw(status=429, headers={"Retry-After": "600"}), "limiting requests", 1),
        (Raw(status=429, code="insufficient_quota"), "no credit left", 3),
        (Raw("Overloaded.", status=503), "Overloaded. Retry later", 3),
        (Raw(status=404), "does not know this model", 1),
        (Raw(status=400, code="context_length_exceeded"), "longer than the model can read", 1),
        (Raw(status=400, code="content_filter"), "content filter", 1),
        (Raw(finish_reason="content_filter"), "content filter", 1),
        (Raw(refusal="I will not."), "declined", 1),
    ],
)
def test_a_failing_server_is_explained(model, model_server, reply, advice, requests):
    model_server.script("Colour", reply)
    with pytest.raises(ServiceError, match=advice):
        model.ask(Colour, "", "")
    assert len(model_server.requests) == requests


def test_an_absent_server_is_explained():
    with pytest.raises(ServiceError, match="Could not reach"):
        LanguageModel(Settings(base_url=f"http://127.0.0.1:{free_port()}/v1")).ask(Colour, "", "")


def test_text_streams_and_a_broken_stream_is_an_error(model, model_server):
    model_server.script(TEXT, "A sentence in several pieces.", Raw("Half a sent", finish_reason=None))
    assert "".join(model.stream([HumanMessage("Go")])) == "A sentence in several pieces."
    with pytest.raises(ServiceError, match="broke off"):
        list(model.stream([HumanMessage("Go")]))


@pytest.mark.parametrize(("ending", "advice"), [("length", "cut off"), ("content_filter", "content filter")])
def test_a_stream_that_the_server_ends_early_is_an_error(model, model_server, ending, advice):
    model_server.script(TEXT, Raw("Half a sent", finish_reason=ending))
    with pytest.raises(ServiceError, match=advice):
        list(model.stream([HumanMessage("Go")]))


def test_the_prompt_states_the_shape(model, model_server):
    model_server.script("Colour", {"name": "teal"})
    model.ask(Colour, "Pick one.", "Now.")
    assert "shade: integer|null" in model_server.prompts()[0]


@pytest.mark.parametrize("reply", [Raw(delay=5), Raw(trickle=True)])
def test_the_timeout_is_a_deadline(model_server, reply):
    model = LanguageModel(Settings(base_url=model_server.url, model_timeout=0.3))
    model_server.script_all(reply)
    with pytest.raises(ServiceError, match=r"within 0\.3 seconds"):
        model.ask(Colour, "", "")
    with pytest.raises(ServiceError, match=r"within 0\.3 seconds"):
        list(model.stream([HumanMessage("Go")]))
    assert len(model_server.requests) <= 2


@pytest.mark.parametrize("status", [400, 422])
def test_a_refused_option_is_named_with_the_setting_that_leaves_it_out(model, model_server, status):
    model_server.script_all(Raw("No such response_format.", status=status))
    with pytest.raises(ServiceError, match=r"No such response_format.*STEWARD_PLAIN_REQUESTS"):
        model.ask(Colour, "", "")
    assert len(model_server.requests) == 1


def test_plain_requests_hold_only_the_messages(model_server, monkeypatch):
    monkeypatch.setenv("STEWARD_PLAIN_REQUESTS", "true")
    model = LanguageModel(Settings(base_url=model_server.url))
    model_server.script_all({"name": "teal"})
    assert model.ask(Colour, "", "").name == "teal"
    assert "teal" in "".join(model.stream([HumanMessage("Go")]))
    options = {"max_tokens", "temperature", "response_format", "stream_options"}
    assert [request.keys() & options for request in model_server.requests] == [set(), set()]
