"""A lone number of places meant that place alone. It now means the top so many."""

from typing import Any

from django.db import migrations


def write_as_ranges(apps: Any, schema_editor: Any) -> None:
    for series in apps.get_model("series", "Series").objects.all():
        for stage in series.later_stages:
            if (places := stage.get("places", "").strip()).isdecimal() and int(places) != 1:
                stage["places"] = f"{places}-{places}"
                series.save(update_fields=["later_stages"])


class Migration(migrations.Migration):
    dependencies = [("series", "0001_initial")]
    operations = [migrations.RunPython(write_as_ranges, migrations.RunPython.noop)]
