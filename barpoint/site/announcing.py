"""What a server says as it starts: where it is, and how safe that is."""

from collections.abc import Callable

from django.conf import settings
from django.utils.translation import gettext as _

from barpoint.core.accounts.services import admin_claim_path
from barpoint.core.configuration.current import current_site

from . import serving


def _is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


def network_hosts() -> list[str]:
    """This machine's addresses on its networks at which the site answers, the likeliest first."""
    hosts = serving.reachable_hosts(serving.EVERY_INTERFACE[0])
    return [host for host in hosts if host in settings.ALLOWED_HOSTS and not _is_loopback(host)]


def announce(host: str, port: int, say: Callable[[str], object]) -> None:
    serving.allow_new_hosts(host)
    # The stored address may be wrong, or that of the laptop from which a backup came.
    here = settings.PUBLIC_URL or f"http://{serving.reachable_hosts(host)[0]}:{port}"
    say(f"Barpoint is at {here}/")
    if (public := current_site().address) not in ("", here):
        say(_("The Site page gives its address as %(address)s/") % {"address": public})
    if not _is_loopback(host) and not here.startswith("https://"):
        say(
            _(
                "This network is not encrypted: others on it can read what is sent, passwords included. "
                "Directors, log in on this computer, and choose “Log in on a phone” on your account page."
            )
        )
    if claim := admin_claim_path():
        say(f"This link works once, and makes you the site admin: {here}{claim}")
    serving.follow_addresses(host, lambda new: say(f"Barpoint is now also at http://{new}:{port}/"))
