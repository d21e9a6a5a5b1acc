from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from barpoint.site.backups import archive, series, upgrading
from barpoint.site.backups.errors import in_plain_words


class Command(BaseCommand):
    help = "Write everything that the site stores to one file. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="without it, the backup joins the others")

    @in_plain_words()
    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if not upgrading.applied_migrations():
            raise CommandError(
                f"There is no site in {settings.DATA_DIR}. Check BARPOINT_DATA_DIR or DATABASE_URL."
            )
        if file:
            archive.back_up(file)
        self.stdout.write(f"Wrote {file or series.add(series.Reason.ASKED)}.")
