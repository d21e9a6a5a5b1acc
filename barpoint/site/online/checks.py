"""What must be so before a site can go online, in words that say what to do."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from .machine import Address, Machine

WEB_PORTS = (80, 443)


class Finding(NamedTuple):
    text: str
    stops_us: bool = False


def check(machine: Machine, domain: str, port: int) -> list[Finding]:
    if not machine.has_systemd:
        text = _(
            "This works only on Linux with systemd, such as Debian, Ubuntu or Raspberry Pi OS. "
            "Install Barpoint on such a computer, and move the site there with a backup."
        )
        return [Finding(text, stops_us=True)]
    return [*_computer(machine), _dns(machine, domain), *_ports(machine, port)]


def _computer(machine: Machine) -> Iterator[Finding]:
    if machine.user == "root":
        text = _(
            "The site should not run as root. Run this without sudo, from an ordinary account that may use "
            "sudo. To make one: adduser keeper && adduser keeper sudo"
        )
        yield Finding(text, stops_us=True)
    for program in ("sudo", "caddy"):
        if not machine.has_program(program):
            text = _("%(program)s is not installed. On Debian and Ubuntu: sudo apt install %(program)s")
            yield Finding(text % {"program": program}, stops_us=True)


def _listed(addresses: Iterable[Address]) -> str:
    return ", ".join(sorted(map(str, addresses)))


def _dns(machine: Machine, domain: str) -> Finding:
    found, own = machine.look_up(domain), machine.own_addresses()
    public = {address for address in own if address.is_global}
    # Behind a router, a computer does not know its public IPv4 address. With IPv6 it does.
    known_versions = {address.version for address in public}
    astray = {address for address in found - own if address.is_global and address.version in known_versions}
    words = {"domain": domain, "found": _listed(found), "astray": _listed(astray), "own": _listed(public)}
    if not found:
        text = _(
            "%(domain)s leads nowhere yet. Where you bought the name, add an A record with this computer’s "
            "public address. It can take an hour to be known."
        )
        return Finding(text % words, stops_us=True)
    if astray:
        text = _(
            "%(domain)s leads to %(astray)s, but this computer is %(own)s. "
            "Correct its records where you bought the name."
        )
        return Finding(text % words, stops_us=True)
    if found <= public:
        return Finding(_("%(domain)s leads to this computer.") % words)
    if not any(address.is_global for address in found):
        # This computer's own hosts file or router may answer otherwise than the internet does.
        text = _(
            "From here, %(domain)s leads to %(found)s, which the internet cannot reach. "
            "Where you bought the name, its A record must hold your public address."
        )
        return Finding(text % words)
    text = _(
        "%(domain)s leads to %(found)s. That must be your router or hosting provider, "
        "and it must pass ports 80 and 443 on to this computer."
    )
    return Finding(text % words)


def _ports(machine: Machine, port: int) -> Iterator[Finding]:
    taken = [] if machine.is_running("caddy") else [one for one in WEB_PORTS if machine.is_taken(one)]
    for one in taken:
        text = _("Another program, such as nginx or Apache, is using port %(port)s. Stop it: Caddy needs it.")
        yield Finding(text % {"port": one}, stops_us=True)
    if not taken:
        yield Finding(_("Caddy can have ports 80 and 443."))
    if machine.is_taken(port) and not machine.is_running("barpoint"):
        text = _(
            "Port %(port)s is in use. If Barpoint is running in a terminal, stop it with Ctrl-C. "
            "Otherwise choose another port with --port."
        )
        yield Finding(text % {"port": port}, stops_us=True)
