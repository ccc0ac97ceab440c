"""A real SMTP server with TLS and a login, which keeps what it is given and can be told to misbehave."""

import base64
import logging
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.servers import free_port

PASSWORD = "tangerine-Orbit-42"

logging.getLogger("mail.log").disabled = True  # it prints a traceback for each connection that a test breaks


class SmtpServer:
    def __init__(self, certificate, tls="starttls", password=PASSWORD):
        self.envelopes, self.greetings, self.logins = [], [], []
        self.refused_recipients = set()
        self.takes_token, self.login_refusal = lambda token: False, "535 5.7.8 Not accepted"
        self.on_data = None  # an async function of the connection; what it returns is the reply to the message
        self._certificate, self._tls, self._password = certificate, tls, password
        security = {
            "starttls": {"tls_context": certificate.server_context(), "require_starttls": True, "auth_required": True},
            "implicit": {"ssl_context": certificate.server_context(), "auth_require_tls": False},
            "none": {"auth_require_tls": False},
        }[tls]
        self._controller = Controller(
            self,
            "127.0.0.1",
            free_port(),
            server_hostname="smtp.example",
            authenticator=self._check_login,
            ready_timeout=60,
            **security,
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    @property
    def settings(self):
        return {
            "smtp_host": "127.0.0.1",
            "smtp_port": self._controller.port,
            "smtp_tls": "implicit" if self._tls == "implicit" else "starttls",
            "mail_password": self._password,
            "mail_ca_file": self._certificate.file,
            "delivery": "send",
        }

    @property
    def messages(self):
        return [message_from_bytes(envelope.content, policy=policy.default) for envelope in self.envelopes]

    def _check_login(self, _server, _session, _envelope, _mechanism, given):
        self.logins.append(given.login.decode())
        return AuthResult(success=given.password.decode() == self._password, handled=False)

    async def auth_XOAUTH2(self, _server, arguments):
        user, bearer, *_ = base64.b64decode(arguments[1]).decode().split("\1")
        self.logins.append(user.removeprefix("user="))
        is_taken = self.takes_token(bearer.removeprefix("auth=Bearer "))
        return AuthResult(success=is_taken, handled=False, message=None if is_taken else self.login_refusal)

    async def handle_RCPT(self, _server, session, envelope, address, _options):
        self.greetings.append(session.host_name)
        if address in self.refused_recipients:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        self.envelopes.append(envelope)
        reply = self.on_data and await self.on_data(server)
        if reply:
            self.envelopes.remove(envelope)
        return reply or "250 Queued"


async def hang_up(server):
    """Take the message, and drop the connection without saying so."""
    server.transport.abort()
