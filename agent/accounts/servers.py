"""Which servers the settings name, and how to say what went wrong with one."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from agent.accounts.tokens import access_token
from agent.errors import ServiceError
from agent.settings import Settings

TIMEOUT = 60  # seconds of silence before a server is given up on
USUAL_SMTP_PORT = 587
SMTP_AUTH_IS_OFF = (
    "SMTP AUTH is turned off for your mailbox. Ask an administrator to turn on Authenticated SMTP, "
    "and until then choose Save to Drafts in Settings."
)


class MailProvider(NamedTuple):
    imap_host: str = ""
    smtp_host: str = ""
    password_advice: str = "Check the user name and password."
    smtp_port: int = USUAL_SMTP_PORT
    files_sent_mail: bool = False  # its SMTP server puts a copy in Sent by itself
    short_imap_name: bool = False  # IMAP usually wants the user name without its domain


PROVIDERS = {
    "gmail": MailProvider(
        "imap.gmail.com",
        "smtp.gmail.com",
        "Gmail needs an app password, made at myaccount.google.com/apppasswords.",
        files_sent_mail=True,
    ),
    "fastmail": MailProvider(
        "imap.fastmail.com",
        "smtp.fastmail.com",
        "Fastmail needs an app password, made under Settings, Privacy & Security.",
        smtp_port=465,
    ),
    "icloud": MailProvider(
        "imap.mail.me.com",
        "smtp.mail.me.com",
        "iCloud needs an app-specific password, made at account.apple.com.",
        short_imap_name=True,
    ),
    "outlook": MailProvider(
        "outlook.office365.com",
        "smtp.office365.com",
        "Microsoft takes no passwords for this. Use Connect Microsoft in Settings.",
        files_sent_mail=True,
    ),
}


@dataclass(frozen=True)
class Server:
    protocol: Literal["IMAP", "SMTP"]
    host: str
    port: int
    starttls: bool  # if False, TLS starts with the first byte; a connection is never unencrypted
    settings: Settings = field(repr=False)

    def __post_init__(self) -> None:
        if not self.host:
            raise ServiceError(f"No {self.protocol} server is set. Choose a mail provider or name one in Settings.")

    @property
    def username(self) -> str:
        return self.settings.mail_username.strip() or self.settings.owner_address

    @property
    def password(self) -> str:
        """With a sign-in, this is an access token."""
        if self.settings.sign_in:
            self.settings.require("oauth_token", "oauth_client_secret")
            return access_token(self.settings, "mail")
        self.settings.require("mail_password")
        password = self.settings.mail_password.get_secret_value()
        # App passwords are shown in groups, and are often pasted with the gaps.
        return "".join(password.split()) if self.settings.mail_provider else password

    def tls(self) -> ssl.SSLContext:
        """Verifies the certificate and the host name."""
        ca_file = self.settings.mail_ca_file
        try:
            return ssl.create_default_context(cafile=Path(ca_file).expanduser() if ca_file else None)
        except OSError:
            raise ServiceError(f"{ca_file} is not a readable PEM certificate. Check STEWARD_MAIL_CA_FILE.") from None

    def login_refused(self, words: str, blames_credentials: bool) -> ServiceError:
        advice = provider(self.settings).password_advice if blames_credentials else ""
        if "SmtpClientAuthentication" in words:
            advice = SMTP_AUTH_IS_OFF
        elif advice and self.settings.sign_in:
            access_token(self.settings, "mail", renew=True)  # this raises if the sign-in was revoked
            advice = f"Your sign-in is still valid. Check that {self.protocol} is turned on for this account."
        return self.error(f"refused the login of {self.username}: {self.quote(words)} {advice}".rstrip())

    def quote(self, words: object) -> str:
        """What the server or the connection said, as one short sentence with no secret in it."""
        text = words.decode(errors="replace") if isinstance(words, bytes) else str(words) or type(words).__name__
        return f"{' '.join(self.settings.redact(text).split())[:300].rstrip('.')}."

    def failure(self, error: Exception) -> ServiceError:
        if isinstance(error, ssl.SSLCertVerificationError):
            return self.error(
                f"has a certificate that cannot be trusted ({error.verify_message}). "
                "Check the host name, or set STEWARD_MAIL_CA_FILE for a private authority."
            )
        return self.error(
            f"failed: {self.quote(error)} Check the connection, "
            f"and that this port speaks {'STARTTLS' if self.starttls else 'implicit TLS'}."
        )

    def error(self, what: str) -> ServiceError:
        return ServiceError(self.settings.redact(f"The {self.protocol} server {self.host}:{self.port} {what}"))


def provider(settings: Settings) -> MailProvider:
    """The chosen preset, or the one whose server was typed in."""
    typed = (preset for preset in PROVIDERS.values() if preset.smtp_host == settings.smtp_host.lower())
    return PROVIDERS.get(settings.mail_provider) or next(typed, MailProvider())


def imap_server(settings: Settings) -> Server:
    starttls = settings.imap_tls == "starttls" if settings.imap_tls else settings.imap_port == 143
    return Server("IMAP", settings.imap_host or provider(settings).imap_host, settings.imap_port, starttls, settings)


def smtp_server(settings: Settings) -> Server:
    preset = provider(settings)
    is_chosen = settings.smtp_host or settings.smtp_tls or settings.smtp_port != USUAL_SMTP_PORT
    port = settings.smtp_port if is_chosen else preset.smtp_port
    starttls = settings.smtp_tls == "starttls" if settings.smtp_tls else port != 465
    return Server("SMTP", settings.smtp_host or preset.smtp_host, port, starttls, settings)
