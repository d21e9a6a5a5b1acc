from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0006_indexes_for_age")]

    operations = [
        migrations.RenameField("match", "seed", "sealed_seed"),
        migrations.AlterField(
            "match",
            "sealed_seed",
            models.TextField(help_text="Encrypted. The log has the seed once the match has ended."),
        ),
        migrations.AddField(
            "match",
            "commitment",
            models.CharField(default="", help_text="The seed's published fingerprint.", max_length=64),
        ),
        migrations.AddField(
            "match",
            "seed_exposed",
            models.BooleanField(default=False, help_text="It was once stored as plain text."),
        ),
        migrations.AlterField(
            "match",
            "invite",
            models.CharField(blank=True, help_text="Needed for the open seat and the chat.", max_length=24),
        ),
        migrations.AddField(
            "remark",
            "fingerprint",
            models.CharField(default="", help_text="Tells a message that is sent again.", max_length=64),
        ),
    ]
