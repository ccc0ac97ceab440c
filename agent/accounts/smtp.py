"""Sending mail in two steps.

A failure in the first step has certainly sent nothing, but a failure in the second may have.
"""

import base64
import smtplib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from agent.accounts.servers import TIMEOUT, Server, smtp_server
from agent.settings import Settings

GREETING_NAME = "[127.0.0.1]"  # the default is this computer's name, which would end up in a Received header
BAD_CREDENTIALS = (534, 535)


class Smtp:
    def __init__(self, client: smtplib.SMTP, server: Server) -> None:
        self._client, self._server = client, server

    def address(self, sender: str, recipients: list[str]) -> dict[str, str]:
        """Name the recipients, and get back the refused ones with the server's reasons."""
        code, reply = self._client.mail(sender)
        if code != 250:
            raise self._server.error(f"refused mail from {sender}: {_reason(code, reply)}")
        replies = {recipient: self._client.rcpt(recipient) for recipient in recipients}
        return {recipient: _reason(*reply) for recipient, reply in replies.items() if reply[0] not in (250, 251)}

    def transmit(self, message: bytes) -> str:
        """Send the message, and return the server's refusal or "".

        After an exception, it is unknown whether the message was sent.
        """
        try:
            code, reply = self._client.data(message)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, error.smtp_error
        if 400 <= code < 600:
            return str(self._server.error(f"refused the message: {_reason(code, reply)}"))
        if code != 250:
            raise smtplib.SMTPResponseException(code, reply)
        return ""


@contextmanager
def connect_smtp(settings: Settings) -> Iterator[Smtp]:
    server = smtp_server(settings)
    tls = server.tls()
    try:
        if server.starttls:
            client = smtplib.SMTP(server.host, server.port, GREETING_NAME, TIMEOUT)
        else:
            client = smtplib.SMTP_SSL(server.host, server.port, GREETING_NAME, timeout=TIMEOUT, context=tls)
        with closing(client):
            if server.starttls:
                client.starttls(context=tls)
            client.ehlo()
            if password := server.password:
                _log_in(client, server, password)
            yield Smtp(client, server)
            with suppress(OSError):  # a failed goodbye undoes nothing
                client.quit()
    except smtplib.SMTPAuthenticationError as error:
        words = f"{error.smtp_code} {server.quote(error.smtp_error)}"
        raise server.login_refused(words, error.smtp_code in BAD_CREDENTIALS) from None
    except (OSError, UnicodeError) as error:
        raise server.failure(error) from None


def _log_in(client: smtplib.SMTP, server: Server, password: str) -> None:
    if server.settings.sign_in:
        bearer = f"user={server.username}\1auth=Bearer {password}\1\1"
        # The server reports an error as a challenge, and sends its final status after an empty answer.
        client.auth("XOAUTH2", lambda challenge=None: bearer if challenge is None else "")
        return
    credentials = f"\0{server.username}\0{password}"
    if credentials.isascii():
        client.login(server.username, password)
        return
    # smtplib's own login knows only ASCII.
    code, reply = client.docmd("AUTH", f"PLAIN {base64.b64encode(credentials.encode()).decode()}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _reason(code: int, reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return f"{code} {' '.join(text.split())[:200].rstrip('.')}."
