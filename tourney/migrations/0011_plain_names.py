from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tourney", "0010_admin_rulings_and_empty_first_places")]

    operations = [migrations.RenameField("event", "behind", "is_catching_up")]
