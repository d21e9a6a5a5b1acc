from typing import Any

from django.db import migrations, models
from django.utils import timezone


def place_forfeited_finals_again(apps: Any, schema_editor: Any) -> None:
    """Finalists who both forfeited were stored as first. The server works out an event that is catching up."""
    finals = apps.get_model("tourney", "Pairing").objects.filter(
        bracket="final", status="finished", winner=None, event__status="finished"
    )
    events = apps.get_model("tourney", "Event").objects.filter(pk__in=finals.values("event"))
    events.update(is_catching_up=True, due_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("tourney", "0010_plain_names")]

    operations = [
        migrations.AddIndex(
            model_name="ruling",
            index=models.Index(
                condition=models.Q(("by_admin", True)), fields=["event"], name="rulings_by_admins"
            ),
        ),
        migrations.RunPython(place_forfeited_finals_again, migrations.RunPython.noop),
    ]
