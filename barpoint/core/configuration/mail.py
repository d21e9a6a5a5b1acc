"""Sending mail through the site's mail server, and saying what it answered."""

import smtplib
import ssl
from functools import cached_property
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.utils.translation import gettext as _

from ..tls import client_context
from .current import current_site

TIMEOUT_SECONDS = 10


class _Connection(smtplib.SMTP):
    """smtplib drops the server's answer to a message that it takes."""

    receipt = (0, b"")

    def data(self, msg: Any) -> tuple[int, bytes]:
        self.receipt = super().data(msg)
        return self.receipt


class _TlsConnection(_Connection, smtplib.SMTP_SSL):
    pass


class Backend(EmailBackend):
    """Django's, with the server that the site has at this moment."""

    def __init__(self, fail_silently: bool = False) -> None:
        server = current_site().mail_server
        if server is None:
            raise ConnectionError("This site has no mail server.")
        super().__init__(
            server.host,
            server.port,
            server.username,
            server.password,
            use_tls=server.needs_starttls,
            use_ssl=server.uses_tls_throughout,
            timeout=TIMEOUT_SECONDS,
            fail_silently=fail_silently,
        )

    @property
    def connection_class(self) -> type[_Connection]:
        return _TlsConnection if self.use_ssl else _Connection

    @cached_property
    def ssl_context(self) -> ssl.SSLContext:
        return client_context()


def send_test(to: str) -> str:
    """The server's answer on taking the message. Like any sending, it raises an OSError if that fails."""
    site = current_site()
    subject = _("A test from %(site)s") % {"site": site.name}
    with Backend() as backend:
        backend.send_messages([EmailMessage(subject, _("Your site can send mail."), site.mail_sender, [to])])
        assert isinstance(backend.connection, _Connection)
        return _reply(*backend.connection.receipt)


def answer_in(error: OSError) -> str:
    """The server's own words for a failure, or the system's where the server said nothing."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return " ".join(_reply(*reply) for reply in error.recipients.values())
    if isinstance(error, smtplib.SMTPResponseException):
        return _reply(error.smtp_code, error.smtp_error)
    return str(error)


def _reply(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return " ".join([str(code), *words.split()])
