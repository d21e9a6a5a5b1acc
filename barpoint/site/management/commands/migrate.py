from typing import Any

from django.core.management.commands import migrate

from barpoint.site.backups import upgrading
from barpoint.site.backups.errors import in_plain_words


class Command(migrate.Command):
    help = "Back the site up if its database is about to change, then bring that up to date."

    def handle(self, *args: Any, **options: Any) -> None:
        with in_plain_words():
            upgrading.refuse_newer_data()
            only_looks = options["plan"] or options["check_unapplied"]
            changes = options["migration_name"] or upgrading.is_upgrade_due()
            if changes and not only_looks and upgrading.applied_migrations():
                kept = upgrading.back_up_first()
                self.stdout.write(f"Before the upgrade, the site was backed up to {kept}.")
        super().handle(*args, **options)
