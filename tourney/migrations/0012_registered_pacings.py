from django.db import migrations, models

from tourney.models.pacing import pacing_choices


class Migration(migrations.Migration):
    dependencies = [("tourney", "0011_admin_rulings_and_empty_first_places")]

    operations = [
        migrations.AlterField(
            model_name="event",
            name="pacing",
            field=models.CharField(blank=True, choices=pacing_choices, max_length=10),
        ),
    ]
