"""Signing in from a terminal."""

import webbrowser
from collections.abc import Callable
from contextlib import closing

from agent.accounts.sign_in import SIGNED_OUT, SignIn
from agent.errors import InputError, ServiceError
from agent.runtime.connections import completed, remember, with_last_workspace, without_keyring
from agent.settings import Settings, variable
from agent.storage.profile import with_profile
from agent.storage.workspace import open_storage

PRINTED = ("sign_in", "mail_provider", "mail_username", "oauth_client_id", "oauth_tenant", "oauth_token")


def connect(provider: str, client: dict[str, str], print_token: bool, say: Callable[[str], None]) -> None:
    """The provider "none" disconnects. With `print_token` nothing is stored."""
    settings = with_last_workspace(Settings.load())
    if not (settings.workspace or print_token):
        raise InputError("Set STEWARD_WORKSPACE first, so that the connection is kept, or use --print-token.")
    with closing(open_storage(settings.workspace)) as storage:
        settings = with_profile(settings, storage)
        if provider == "none":
            remember(settings, completed(settings, SIGNED_OUT if settings.sign_in else {}), storage)
            say("No account is signed in now.")
            return
        sign_in = SignIn(settings, provider, **{name: value for name, value in client.items() if value})
        say(f"Sign in with a browser on this computer: {sign_in.url}")
        webbrowser.open(sign_in.url)
        values = completed(settings, sign_in.result.result())
        if print_token:
            known = dict(settings) | values
            for name in (name for name in PRINTED if known[name]):
                say(f"{variable(name)}={known[name]}")
            return
        if unkept := remember(settings, values, storage):
            raise ServiceError(without_keyring(unkept))
        say(f"Connected {values['mail_username']}. If Steward is running, start it again.")
