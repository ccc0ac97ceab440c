"""Choosing a model in Settings, and testing it."""

import pytest

from agent import InputError, ServiceError, Settings
from agent.models.ollama import installed_models, ollama_address
from agent.runtime.doctor import check_model
from agent.visitors import Visitors
from tests.support.model_server import READY
from tests.support.servers import free_port


@pytest.mark.parametrize(
    ("variable", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8123", "http://127.0.0.1:8123"),
        ("[::1]:8123", "http://[::1]:8123"),
        ("https://attic.example/ollama/", "https://attic.example/ollama"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, variable, address):
    monkeypatch.setenv("OLLAMA_HOST", variable)
    assert ollama_address() == address


def test_only_local_models_that_write_are_listed(monkeypatch, model_server):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{model_server.server_port}")
    model_server.installed = [{"name": "vectors", "capabilities": ["embedding"]}, {"name": "far", "remote_host": "x"}]
    with pytest.raises(ServiceError, match="ollama pull"):
        installed_models()
    model_server.installed.append({"name": "wren:3b"})
    assert installed_models() == ["wren:3b"]
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")
    with pytest.raises(ServiceError, match="No Ollama answers"):
        installed_models()


def test_the_doctor_wants_a_right_draft(model_assistant, model_server):
    model_server.script("Ready", READY)
    assert "drafted a right reply" in check_model(model_assistant.context)
    for wrong in ({"reply": "Room 418."}, {"step": {"tool": "reply", "content": "Upstairs."}}):
        model_server.script("Ready", wrong)
        with pytest.raises(ServiceError, match="cannot use"):
            check_model(model_assistant.context)


def test_the_doctor_says_why_a_named_model_is_not_used(make_assistant):
    assert "no server, key or known provider" in check_model(make_assistant(model="antropic:claude").context)


def test_switching_engines_keeps_the_server_and_key(model_server):
    owner = Visitors(Settings(base_url=model_server.url, api_key="sk-1")).visit("owner", hosted=False)
    owner.change(builtin_engine=True)
    assert owner.assistant.context.model is None
    owner.change(builtin_engine=False)
    settings = owner.assistant.context.settings
    assert (settings.base_url, settings.api_key.get_secret_value()) == (model_server.url, "sk-1")
    assert not owner.settings_with(model="anthropic:claude").api_key
    for name in ("", "  ", "anthropic:"):
        with pytest.raises(InputError, match="model's name"):
            owner.change(model=name)


@pytest.mark.parametrize("field", ["model", "judge_model"])
def test_a_guest_cannot_load_a_provider(field):
    with pytest.raises(InputError, match="hosted demo"):
        Visitors(Settings()).visit("guest", hosted=True).change(**{field: "anthropic:claude"})
