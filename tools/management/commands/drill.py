import asyncio
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from barpoint.site.serving import raise_open_file_limit

from ...drill.drill import Drill, cluster_faults
from ...sites.cluster import COMPOSE_FILE, Cluster
from ...sites.servers import MissingProgram


class Command(BaseCommand):
    help = "Run a 32-player event on a throwaway local cluster while its parts are killed, then check it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--short", action="store_true", help="one round, and outages of 5 s, not 70")
        parser.add_argument("--compose-file", type=Path, default=COMPOSE_FILE)

    def handle(self, *args: Any, short: bool, compose_file: Path, **options: Any) -> None:
        folder, started = Path(tempfile.mkdtemp(prefix="barpoint-drill-")), time.monotonic()
        raise_open_file_limit()
        try:
            with Cluster(folder, compose_file, BARPOINT_SHOW_SECONDS="0.1") as cluster:
                drill = Drill(cluster, people=24, bots=8, rounds=1 if short else 4, say=self.stdout.write)
                seconds = 5 if short else 70
                faults = [*drill.crowding_faults(seconds), *cluster_faults(cluster, seconds)]
                asyncio.run(drill.run(faults, 600 if short else 1800))
                violations = list(drill.violations())
        except (MissingProgram, FileNotFoundError) as error:
            raise CommandError(error) from None
        except TimeoutError:
            violations = ["The event did not finish."]
        if violations:
            raise CommandError("\n".join([*violations, f"The logs are in {folder}."]))
        shutil.rmtree(folder)
        self.stdout.write(
            f"The event finished in {time.monotonic() - started:.0f} s. All {drill.acknowledged:,} "
            "acknowledged actions are stored once, no roll changed, nobody was charged for an outage, "
            "every log replays, and every win was paid once."
        )
