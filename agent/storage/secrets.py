"""Passwords and tokens in the system's keyring."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import SecretStr

from agent.errors import ServiceError
from agent.settings import Settings

SERVICE = "steward"
# Each secret, and the settings that say where it is sent.
ADDRESSES = {
    "mail_password": ("mail_provider", "imap_host", "smtp_host"),
    "caldav_password": ("caldav_url",),
    "calendar": (),  # a private iCal address is its own secret
    "oauth_client_secret": ("oauth_client_id",),
    "oauth_token": ("sign_in", "oauth_client_id", "oauth_url", "imap_host", "smtp_host"),
}


def value_of(field: str, settings: Settings) -> str:
    """The secret in this field. A calendar that is a file's path has none."""
    value = getattr(settings, field)
    return value.get_secret_value() if isinstance(value, SecretStr) else value if "://" in value else ""


def name_of(field: str, settings: Settings) -> str:
    """The keyring's entry. It depends on the server and the account, so no other server is ever given the secret."""
    mail_user = settings.mail_username or settings.owner_address
    accounts = {"caldav_password": settings.caldav_username, "calendar": settings.calendar, "oauth_client_secret": ""}
    parts = [accounts.get(field, mail_user), *(getattr(settings, name) for name in ADDRESSES[field])]
    return f"{field} {hashlib.sha256(repr(parts).encode()).hexdigest()[:20]}"


def read(name: str) -> str:
    with _keyring() as keyring:
        return keyring.get_password(SERVICE, name) or ""


def write(name: str, secret: str) -> None:
    with _keyring() as keyring:
        keyring.set_password(SERVICE, name, secret)


def delete(name: str) -> None:
    with _keyring() as keyring:
        if keyring.get_password(SERVICE, name):
            keyring.delete_password(SERVICE, name)


@contextmanager
def _keyring() -> Iterator[Any]:
    import keyring  # slow, and most runs need no secret

    try:
        yield keyring
    except Exception as error:  # each system's backend has errors of its own
        raise ServiceError(f"This computer has no keyring that Steward can use ({type(error).__name__}).") from None
