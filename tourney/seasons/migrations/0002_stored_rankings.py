from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("seasons", "0001_initial")]

    operations = [
        migrations.AlterModelTable("book", "seasons_book"),
        migrations.RenameModel("Book", "StoredRankings"),
        migrations.AlterModelOptions("storedrankings", {"verbose_name_plural": "stored rankings"}),
    ]
