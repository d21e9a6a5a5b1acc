from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tourney", "0011_plain_names")]

    operations = [
        migrations.AlterModelTable(name="call", table="tourney_call"),
        migrations.RenameModel(old_name="Call", new_name="DirectorCall"),
    ]
