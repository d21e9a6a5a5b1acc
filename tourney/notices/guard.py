"""Where the server may post on a user's word. These functions look nothing up and connect to nothing."""

from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.utils.encoding import iri_to_uri
from yarl import URL

from barpoint.core.errors import Refusal

Address = IPv4Address | IPv6Address

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
#: Protocol assignments and tunnels, of which some Pythons count a part as global.
NOT_PUBLIC = [ip_network(net) for net in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")]


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in NAT64 or address.ipv4_mapped:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in NOT_PUBLIC)


def is_allowed(host: str, allowed: Collection[str]) -> bool:
    """`allowed` is the operator's list of names, addresses and networks."""
    for entry in allowed:
        if entry.lower() == host:
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry, strict=False):
                return True
    return False


def may_connect(url: URL, address: str, allowed: Collection[str]) -> bool:
    """The check that counts: `address` is what a socket is about to be connected to."""
    if is_allowed(url.raw_host or "", allowed) or is_allowed(address, allowed):
        return True
    return url.scheme == "https" and is_public(ip_address(address))


def checked_url(text: str, allowed: Collection[str]) -> URL:
    """Refuses what can be told from the text alone. What it returns is what the client connects to."""
    try:
        url = _as_written(text)
        host = url.raw_host or ""
        host.encode("idna")
    except ValueError:
        raise Refusal("That is not a web address.") from None
    if url.scheme not in ("https", "http") or not host or not text.isprintable() or " " in text:
        raise Refusal("That is not a web address. It must begin with https://.")
    if url.raw_user or url.raw_password:
        raise Refusal("The address cannot hold a user name or a password.")
    if is_allowed(host, allowed):
        return url
    if url.scheme != "https":
        raise Refusal("The address must begin with https://, unless the site's operator has allowed it.")
    if is_plainly_private(host):
        raise Refusal(
            "The address must be on the public internet, unless the site's operator has allowed it."
        )
    return url


def _as_written(text: str) -> URL:
    """Left alone, yarl rewrites escapes such as `%2f`, which breaks an address that is signed."""
    parsed, written = URL(text), urlsplit(text)
    return URL.build(
        scheme=parsed.scheme,
        authority=parsed.raw_authority,
        path=iri_to_uri(written.path or "/"),
        query_string=iri_to_uri(written.query),
        encoded=True,
    )


def is_plainly_private(host: str) -> bool:
    try:
        return not is_public(ip_address(host))
    except ValueError:
        *rest, last = host.rstrip(".").split(".")
        return not rest or last in ("localhost", "local", "internal") or not last[:1].isalpha()
