"""Where mail is handed in, and how that connection is secured. The settings import this, so no models."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

RELAY_PORT, TLS_PORT, STARTTLS_PORT = 25, 465, 587
DEFAULT_PORTS = {"smtp": RELAY_PORT, "smtps": TLS_PORT, "smtp+ssl": TLS_PORT, "smtp+tls": STARTTLS_PORT}


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    username: str = ""
    password: str = field(default="", repr=False)
    scheme: str = "smtp"

    @classmethod
    def from_url(cls, url: str) -> Self:
        """The last `@` ends the password, so it may hold any character. No error repeats any of it."""
        scheme, _, rest = url.partition("://")
        login, _, place = rest.rpartition("@")
        username, _, password = login.partition(":")
        try:
            server = urlsplit(f"//{place}")
            host, port = server.hostname, server.port
        except ValueError:
            host = port = None
        if scheme not in DEFAULT_PORTS or not host:
            raise ImproperlyConfigured("EMAIL_URL is written like smtps://user:password@mail.example.org.")
        return cls(host, port or DEFAULT_PORTS[scheme], unquote(username), unquote(password), scheme)

    @property
    def uses_tls_throughout(self) -> bool:
        if self.scheme == "smtps":
            return self.port not in (RELAY_PORT, STARTTLS_PORT)
        return self.scheme == "smtp+ssl" or (self.scheme == "smtp" and self.port == TLS_PORT)

    @property
    def needs_starttls(self) -> bool:
        """Only a relay that asks for no password is ever spoken to in clear."""
        return not self.uses_tls_throughout and (self.scheme != "smtp" or bool(self.password))
