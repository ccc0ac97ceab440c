"""The language-model client, for OpenAI and compatible servers."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, ValidationError

from agent.errors import ServiceError, explain
from agent.models.shapes import response_format, sketch
from agent.runtime.notes import note
from agent.settings import Settings

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

OPENAI_URL = "https://api.openai.com/v1"
MAX_REPLY_TOKENS = 900
ADVICE = {
    401: "The model server refused the API key. Check it in Settings.",
    403: "The model server does not let this key use the model. Check the key and the model's name.",
    404: "The model server does not know this model or address. Check both in Settings.",
    429: "The model server is limiting requests, or the quota is used up. Wait a little and retry.",
}

Reply = TypeVar("Reply", bound=BaseModel)


class LanguageModel:
    """Asks for typed replies or streamed text. `spend` is called before each request, and may refuse it."""

    def __init__(self, settings: Settings, name: str = "", spend: Callable[[], None] = lambda: None) -> None:
        self.name = name or settings.model
        self._settings, self._spend = settings, spend
        self._slots = threading.BoundedSemaphore(settings.concurrency)

    def other(self, name: str) -> "LanguageModel":
        """Another model on the same server. The two share the limit on requests at once."""
        model = LanguageModel(self._settings, name, self._spend)
        model._slots = self._slots
        return model

    def ask(self, schema: type[Reply], system: str, user: str, check: Callable[[Reply], object] | None = None) -> Reply:
        """One reply in the shape of `schema`. `check` may raise ValueError to reject it.

        A bad reply is sent back once with its fault. A second one raises ServiceError.
        """
        messages: list[BaseMessage] = [SystemMessage(f"{system}\n\n{sketch(schema)}".strip()), HumanMessage(user)]
        fault = ""
        for _ in range(2):
            text = self._complete(messages, schema)
            try:
                # Some servers wrap the object in a code fence or a sentence.
                reply = schema.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
                if check:
                    check(reply)
                return reply
            except ValueError as error:
                fault = explain(error) if isinstance(error, ValidationError) else str(error)
            messages += [
                AIMessage(text[:1000]),
                HumanMessage(f"That cannot be used. {fault} Send one short JSON object."),
            ]
        raise ServiceError(
            f"The model twice gave a reply that Steward cannot use. {fault} Retry, or try another model."
        )

    def stream(self, messages: Sequence[BaseMessage]) -> Iterator[str]:
        """Free text, piece by piece."""
        pieces, tokens, finished = [], 0, False
        with self._request(messages):
            for chunk in self._chat.stream(list(messages)):
                tokens += chunk.usage_metadata["total_tokens"] if chunk.usage_metadata else 0
                finished |= bool(chunk.response_metadata.get("finish_reason"))
                pieces.append(str(chunk.text))
                yield pieces[-1]
        note("reply", "".join(pieces), tokens)
        if not finished or not "".join(pieces).strip():
            raise ServiceError("The model's answer was empty or broke off. Retry.")

    def _complete(self, messages: list[BaseMessage], schema: type[BaseModel]) -> str:
        from openai import LengthFinishReasonError

        with self._request(messages):
            try:
                reply = self._chat.invoke(messages, response_format=response_format(schema))
            except LengthFinishReasonError:
                reply = AIMessage("(cut off at the length limit)")
        note("reply", reply.text, reply.usage_metadata["total_tokens"] if reply.usage_metadata else 0)
        return str(reply.text)

    @contextmanager
    def _request(self, messages: Sequence[BaseMessage]) -> Iterator[None]:
        self._spend()
        note("prompt", "\n\n".join(f"[{message.type}]\n{message.text}" for message in messages))
        try:
            with self._slots:
                yield
        except Exception as error:  # a broken server fails in the transport, the client or its parser
            raise ServiceError(self._settings.redact(self._advice(error))) from None

    def _advice(self, error: Exception) -> str:
        from openai import APIConnectionError, APIStatusError, APITimeoutError

        match error:
            case APITimeoutError():
                seconds = self._settings.model_timeout
                return f"The model did not answer within {seconds:g} seconds. Retry, or raise STEWARD_MODEL_TIMEOUT."
            case APIConnectionError():
                return "Could not reach the model server. Check that it is running, and its address in Settings."
            case APIStatusError(status_code=status):
                return ADVICE.get(status, f"The model server answered {status}: {error.message[:200]} Retry later.")
        return f"The model server's answer could not be read ({type(error).__name__}). Check its address and retry."

    @cached_property
    def _chat(self) -> "ChatOpenAI":
        from langchain_openai import ChatOpenAI  # a second to import, which the built-in engine never pays

        settings, address = self._settings, self._settings.base_url or OPENAI_URL
        # Ollama reads only the older `max_tokens`. OpenAI's reasoning models refuse it, and a temperature.
        limits: dict[str, Any] = {"temperature": 0, "extra_body": {"max_tokens": MAX_REPLY_TOKENS}}
        return ChatOpenAI(
            model=self.name,
            base_url=address,
            api_key=lambda: settings.api_key.get_secret_value() or "none",
            timeout=settings.model_timeout,
            max_retries=2,  # the client waits for Retry-After, and does not repeat a 401
            use_responses_api=False,
            stream_usage=True,
            **({} if address.startswith(OPENAI_URL) else limits),
        )
