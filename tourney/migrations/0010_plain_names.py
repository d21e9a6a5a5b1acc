from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tourney", "0009_places_as_ranges")]

    operations = [migrations.RenameField("event", "behind", "is_catching_up")]
