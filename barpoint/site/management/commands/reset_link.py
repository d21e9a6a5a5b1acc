from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils.translation import gettext as _

from barpoint.core.accounts.services import password_reset_path
from barpoint.core.configuration.current import current_site
from barpoint.core.configuration.models import Configuration
from barpoint.core.models import User

LOCAL_ADDRESS = "http://127.0.0.1:8000"


class Command(BaseCommand):
    help = "Print a link that sets a new password: for each site admin, or for the account that is named."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?")

    def handle(self, *args: Any, username: str | None, **options: Any) -> None:
        if Configuration._meta.db_table not in connection.introspection.table_names():
            raise CommandError(_("Start the site first. The link needs it to be running."))
        users = User.objects.named(username) if username else User.objects.filter(is_superuser=True)
        users = users.filter(is_active=True).order_by("pk")
        if not users and username:
            raise CommandError(_("No account is named %(name)s, or it is suspended.") % {"name": username})
        if not users:
            raise CommandError(_("This site has no admin. Each start prints the link that makes one."))
        address = current_site().address or LOCAL_ADDRESS
        for user in users:
            self.stdout.write(f"{user.username}: {address}{password_reset_path(user)}")
        self.stdout.write(
            _(
                "A link works once, within three days, while the site is running. "
                "If you reach the site at another address than %(address)s, put that in its place."
            )
            % {"address": address}
        )
