import re
import subprocess
from textwrap import indent
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from barpoint.core.accounts.services import admin_claim_path
from barpoint.core.configuration.changes import change
from barpoint.site.online import checks, plan
from barpoint.site.online.machine import Machine

DOMAIN = re.compile(r"(?:https?://)?((?:[a-z0-9][a-z0-9-]{0,62}\.)+[a-z][a-z0-9-]{1,62})/?")
START_SECONDS = 300
"""The first start after an upgrade backs the data up and migrates it."""
CERTIFICATE_SECONDS = 90


class Command(BaseCommand):
    help = (
        "Put the site on the internet, with HTTPS, and start it on boot. It asks before it changes anything."
    )
    machine = Machine()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("domain", help="such as club.example.org")
        parser.add_argument("--port", type=int, default=8000, help="where Barpoint listens, behind Caddy")
        parser.add_argument("--yes", action="store_true", help="do not ask first")

    def handle(self, *args: Any, domain: str, port: int, yes: bool, **options: Any) -> None:
        domain = self._checked_arguments(domain, port)
        files = plan.files(self.machine, domain, port)
        self._show(files)
        findings = checks.check(self.machine, domain, port)
        for finding in findings:
            self.stdout.write(f"{'!' if finding.stops_us else '-'} {finding.text}")
        if any(finding.stops_us for finding in findings):
            raise CommandError(_("Nothing was changed. See to what is marked with “!”, and run this again."))
        if not (yes or self._is_agreed()):
            self.stdout.write(_("Nothing was changed."))
            return
        try:
            self._apply(files, domain, port)
        except subprocess.CalledProcessError as error:
            text = _("This failed, as it says above: %(command)s. It is safe to run the whole command again.")
            raise CommandError(text % {"command": " ".join(error.cmd)}) from None
        self._confirm(f"https://{domain}")

    def _checked_arguments(self, typed: str, port: int) -> str:
        found = DOMAIN.fullmatch(typed.lower())
        if not found:
            raise CommandError(_("Give a name that you own, such as club.example.org."))
        if not 1024 <= port <= 65_535:
            raise CommandError(_("The port is a number from 1024 to 65535."))
        if settings.REDIS_URL:
            raise CommandError(
                _("A cluster goes online by docker-compose.yml. See docs/keeping/operations.md.")
            )
        return found[1]

    def _show(self, files: list[plan.File]) -> None:
        for file in files:
            self.stdout.write(_("This will be written to %(path)s:") % {"path": file.path})
            self.stdout.write(f"\n{indent(file.shown, '    ')}\n")
        self.stdout.write(_("These will then be run:"))
        commands = [f"    sudo {' '.join(words)}\n" for words in plan.START_BARPOINT + plan.START_CADDY]
        self.stdout.write(f"\n{''.join(commands)}\n")

    def _is_agreed(self) -> bool:
        try:
            return input(_("Go ahead? Type yes: ")).strip().lower() in ("y", "yes")
        except (EOFError, KeyboardInterrupt):
            return False

    def _apply(self, files: list[plan.File], domain: str, port: int) -> None:
        for file in files:
            self.machine.write(file.path, file.text, "600" if file.is_private else "644")
        for command in plan.START_BARPOINT:
            self.machine.as_root(*command)
        self.stdout.write(_("Waiting for Barpoint to start."))
        if self.machine.wait_for(f"http://127.0.0.1:{port}", START_SECONDS):
            raise CommandError(_("Barpoint did not start. To see why: sudo journalctl -u barpoint -n 50"))
        # For commands, which lack the service's environment. By now it has migrated the database.
        change(address=f"https://{domain}")
        for command in plan.START_CADDY:
            self.machine.as_root(*command)

    def _confirm(self, address: str) -> None:
        if claim := admin_claim_path():
            text = _("This link works once, and makes you the site admin: %(link)s")
            self.stdout.write(text % {"link": address + claim})
        self.stdout.write(_("Waiting for the certificate."))
        if error := self.machine.wait_for(address, CERTIFICATE_SECONDS):
            text = _(
                "Everything is set up, but %(address)s does not answer from here: %(error)s\n"
                "Try it on a phone that is off the wifi: some routers hide a site from its own network. "
                "If that fails too, open ports 80 and 443 in your router or your provider’s firewall. "
                "Caddy keeps trying. To see what it says: sudo journalctl -u caddy -n 50"
            )
            raise CommandError(text % {"address": address, "error": getattr(error, "reason", error)})
        text = _("The site is at %(address)s/, and starts whenever this computer does.")
        self.stdout.write(text % {"address": address})
