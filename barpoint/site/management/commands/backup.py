from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from barpoint.site.backups import back_up
from games.models import Match


class Command(BaseCommand):
    help = "Write everything that the site stores to one file. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if Match._meta.db_table not in connection.introspection.table_names():
            raise CommandError("There is no site here. Check BARPOINT_DATA_DIR or DATABASE_URL.")
        try:
            back_up(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}.")
