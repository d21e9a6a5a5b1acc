from typing import Any

from django.db import migrations, models

#: The units in which fees were stored until now, where they were not hundredths.
DECIMALS = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF",
    3: "BHD IQD JOD KWD LYD OMR TND",
}


def fill(apps: Any, schema_editor: Any) -> None:
    pots = apps.get_model("money", "Pot").objects
    for decimals, currencies in DECIMALS.items():
        pots.filter(currency__in=currencies.split()).update(decimals=decimals)


class Migration(migrations.Migration):
    dependencies = [("money", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="pot",
            name="decimals",
            field=models.PositiveSmallIntegerField(
                default=2, help_text="The currency's, when the pot was made. They can change."
            ),
            preserve_default=False,
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
