"""Access tokens, which are renewed as they expire and are kept only in memory."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from agent.accounts.google import Google
from agent.accounts.microsoft import Microsoft
from agent.accounts.provider import AGAIN, Provider, Purpose
from agent.errors import ServiceError
from agent.settings import Settings
from agent.storage import secrets

PROVIDERS: dict[str, type[Provider]] = {"google": Google, "microsoft": Microsoft}
MARGIN = 120  # seconds that a token must still last, since a connection takes time


@dataclass(repr=False)
class _Grant:
    refresh_token: str
    access: dict[Purpose, tuple[str, float]] = field(default_factory=dict)  # each token and when it expires
    lock: threading.Lock = field(default_factory=threading.Lock)


_grants: dict[str, _Grant] = {}  # by the refresh token in the settings, which the provider may since have replaced


def access_token(settings: Settings, purpose: Purpose, renew: bool = False) -> str:
    """`renew` asks the provider in any case. After a server has refused a token, that tells if it was revoked."""
    provider = PROVIDERS[settings.sign_in](settings)
    if not (first := settings.oauth_token.get_secret_value()):
        raise ServiceError(f"Steward has no token for your {provider.name} account. {AGAIN}")
    grant = _grants.setdefault(first, _Grant(first))
    with grant.lock:
        if renew:
            grant.access.clear()
        token, expires = grant.access.get(purpose, ("", 0))
        if expires < time.time() + MARGIN:
            with provider.explained():
                answer = provider.refresh(grant.refresh_token, purpose)
            token = answer["access_token"]
            grant.access[purpose] = token, time.time() + float(answer.get("expires_in", 0))
            _keep_newest(settings, grant, answer.get("refresh_token") or grant.refresh_token)
        return token


def drop_tokens(settings: Settings) -> None:
    _grants.pop(settings.oauth_token.get_secret_value(), None)


def _keep_newest(settings: Settings, grant: _Grant, refresh_token: str) -> None:
    """Microsoft sends a new refresh token each time, and lets the old ones expire."""
    name, is_new = secrets.name_of("oauth_token", settings), refresh_token != grant.refresh_token
    grant.refresh_token = refresh_token
    with suppress(ServiceError):  # with no keyring, the token came from a variable
        if is_new and settings.workspace and secrets.read(name):
            secrets.write(name, refresh_token)
