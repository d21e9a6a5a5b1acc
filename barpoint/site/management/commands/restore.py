from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from barpoint.site.backups import restoring
from barpoint.site.backups.errors import in_plain_words


class Command(BaseCommand):
    help = "Load a backup, or an embedded site's barpoint.sqlite3, into this site. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="needed if this site already has accounts")

    @in_plain_words()
    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file.absolute()}.")
        if not replace and restoring.site_has_data():
            raise CommandError("This site has data. Add --replace to set it aside for the backup's.")
        if kept := restoring.restore(file):
            self.stdout.write(f"What the site held is kept in {kept}.")
        self.stdout.write(f"Restored {file} to the site in {settings.DATA_DIR}.")
