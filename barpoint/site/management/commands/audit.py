from typing import Any

from django.core.management import BaseCommand, CommandError

from barpoint.site.audit import faults
from games.models import Match


class Command(BaseCommand):
    help = "Replay every match's log, recompute its dice, and check that every win was paid once."

    def handle(self, *args: Any, **options: Any) -> None:
        if found := list(faults()):
            raise CommandError("\n".join(found))
        self.stdout.write(f"No faults in {Match.objects.count()} matches or in the ledger.")
