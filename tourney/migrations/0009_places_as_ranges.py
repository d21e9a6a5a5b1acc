"""A lone number of places meant that place alone. It now means the top so many."""

from typing import Any

from django.db import migrations


def write_as_ranges(apps: Any, schema_editor: Any) -> None:
    stages = apps.get_model("tourney", "Stage").objects
    for places in set(stages.values_list("places", flat=True)):
        if places.isdecimal() and places != "1":
            stages.filter(places=places).update(places=f"{places}-{places}")


class Migration(migrations.Migration):
    dependencies = [("tourney", "0008_indexes_for_age")]
    operations = [migrations.RunPython(write_as_ranges, migrations.RunPython.noop)]
