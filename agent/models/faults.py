"""What a model server's failure means, and what the owner can do about it."""

from typing import NamedTuple

from langchain_core import exceptions as errors
from langchain_core.messages import BaseMessage

from agent.settings import Settings

REFUSED = "The model declined to answer this. Deal with it yourself, or choose another model in Settings."
FILTERED = "The model server's content filter blocked this. Deal with it yourself, or change the filter or the model."
NO_CREDIT = "The account at the model server has no credit left. Add some, or change the engine in Settings."
TOO_LONG = "This is longer than the model can read. Choose a model with a larger context."
REFUSED_OPTION = "If it refuses a schema or an option, set STEWARD_PLAIN_REQUESTS=true."


class Fault(NamedTuple):
    advice: str
    general: bool = True  # any other request would have failed too


def diagnose(error: Exception, settings: Settings) -> Fault:
    """Turn a failure into advice. LangChain raises the same classes for the usual failures of every provider."""
    code, status = getattr(error, "code", None), getattr(error, "status_code", None)
    said = settings.redact(_server_words(error))[:200]
    if code == "insufficient_quota" or status == 402:
        return Fault(NO_CREDIT)
    if code == "content_filter" or type(error).__name__ == "ContentFilterFinishReasonError":
        return Fault(FILTERED, general=False)
    if code == "context_length_exceeded" or isinstance(error, errors.ContextOverflowError):
        return Fault(TOO_LONG, general=False)
    match error:
        case TimeoutError() | errors.ModelTimeoutError():
            seconds = f"{settings.model_timeout:g} seconds"
            return Fault(f"The model did not answer within {seconds}. Retry, or allow it more time in Settings.")
        case errors.ModelConnectionError() | ConnectionError():
            return Fault("Could not reach the model server. Check that it is running, and its address.")
        case errors.ModelAuthenticationError():
            return Fault("The model server refused the API key. Check it in Settings.")
        case errors.ModelPermissionDeniedError():
            return Fault("The model server does not let this key use the model. Check the key and the model's name.")
        case errors.ModelNotFoundError():
            return Fault("The model server does not know this model or address. Check both in Settings.")
        case errors.ModelRateLimitError():
            return Fault("The model server is limiting requests. Wait a little and retry.")
        case errors.ModelAPIError():
            return Fault(f"The model server failed: {said} Retry later.")
        case errors.ModelRefusalError():
            return Fault(REFUSED, general=False)
    if status in (400, 422):
        return Fault(f"The model server answered {status}: {said} {REFUSED_OPTION}", general=False)
    if status:
        return Fault(f"The model server answered {status}: {said}", general=False)
    return Fault(f"The model gave no readable answer ({type(error).__name__}: {said}). Check its address and key.")


def objection_in(reply: BaseMessage) -> str:
    """Advice for the owner if the reply is a refusal or was filtered, and otherwise ""."""
    if ending(reply) == "content_filter":
        return FILTERED
    return REFUSED if ending(reply) == "refusal" or reply.additional_kwargs.get("refusal") else ""


def ending(reply: BaseMessage) -> str:
    """Why the model stopped, such as "stop" or "length". Empty if the server did not say."""
    said = reply.response_metadata
    reason = str(said.get("finish_reason") or said.get("stop_reason") or said.get("done_reason") or "").lower()
    return "length" if reason in ("max_tokens", "model_context_window_exceeded") else reason


def _server_words(error: Exception) -> str:
    body = getattr(error, "body", None)
    body = body.get("error", body) if isinstance(body, dict) else body
    return " ".join(str(body.get("message", body) if isinstance(body, dict) else error).split())
