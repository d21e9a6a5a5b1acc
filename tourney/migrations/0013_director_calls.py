from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tourney", "0012_registered_pacings")]

    operations = [
        migrations.AlterModelTable(name="call", table="tourney_call"),
        migrations.RenameModel(old_name="Call", new_name="DirectorCall"),
    ]
