"""The site's settings as they are now.

Each process keeps a copy, so that reading them costs no query. A web process calls `refresh` every second,
and a worker forgets its copy before each task.
"""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from ..models import User
from .mail_server import MailServer
from .models import Configuration, Founders, SignUp

CACHE_KEY = "configuration"
SIGN_UP_CODE = "sign_up_code"
"""Where a session keeps the code of the sign-up link that it came by."""


@dataclass(frozen=True)
class Site:
    stored: Configuration

    @property
    def name(self) -> str:
        return self.stored.name

    @property
    def address(self) -> str:
        """Such as `https://club.example.org`, or empty where the site has no address of its own."""
        return settings.PUBLIC_URL or self.stored.address

    @property
    def mail_server(self) -> MailServer | None:
        row = self.stored
        stored = MailServer(row.mail_host, row.mail_port, row.mail_username, row.mail_password)
        return settings.MAIL_SERVER or (stored if stored.host else None)

    @property
    def sends_mail(self) -> bool:
        return self.mail_server is not None

    @property
    def mail_sender(self) -> str:
        if chosen := settings.MAIL_FROM or self.stored.mail_from:
            return chosen
        host = urlsplit(self.address).hostname or ""
        if "." in host and not host[-1].isdigit():
            return f"barpoint@{host}"
        login = self.mail_server.username if self.mail_server else ""
        return login if "@" in login else "barpoint@localhost"

    def may_sign_up(self, request: HttpRequest) -> bool:
        if self.stored.sign_up == SignUp.LINK:
            return bool(request.session.get(SIGN_UP_CODE) == self.stored.sign_up_code)
        return self.stored.sign_up == SignUp.ANYBODY

    def may_found_clubs(self, user: User) -> bool:
        if self.stored.founders == Founders.DIRECTORS:
            return user.is_site_admin or user.is_approved_director
        return user.is_site_admin or self.stored.founders == Founders.ANYBODY


def current_site() -> Site:
    stored = cache.get(CACHE_KEY)
    return Site(stored) if stored else read_site()


def read_site() -> Site:
    """From the database. The process keeps it as its copy, and answers to its addresses."""
    stored = Configuration.objects.first() or Configuration()
    cache.set(CACHE_KEY, stored, timeout=None)
    settings.ALLOWED_HOSTS += [host for host in stored.hosts if host not in settings.ALLOWED_HOSTS]
    return Site(stored)


def refresh() -> None:
    read_site()


def forget(**signal: object) -> None:
    cache.delete(CACHE_KEY)
