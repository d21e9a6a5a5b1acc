from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command

from barpoint.core.models import User
from barpoint.core.timekeeping import now
from barpoint.site.backups import back_up, restore


class Command(BaseCommand):
    help = "Load a backup, or an embedded site's barpoint.sqlite3, into this site. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="needed if this site already has accounts")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        call_command("migrate", verbosity=0, interactive=False)
        if User.objects.exists():
            if not replace:
                raise CommandError("This site has data. Add --replace to set it aside for the backup's.")
            kept = settings.DATA_DIR / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.sqlite3"
            back_up(kept)
            self.stdout.write(f"What the site held is kept in {kept}.")
        restore(file)
        self.stdout.write(f"Restored {file}.")
