from typing import Any

from django.db import migrations, models

from portal.accounts.sealed_addresses import AddressField, seal_rows


def seal_queries(apps: Any, _: Any) -> None:
    for column in ("endpoint", "live_endpoint"):
        seal_rows(apps.get_model("services.Service"), column)


class Migration(migrations.Migration):
    dependencies = [("services", "0002_indexes_for_long_lists")]

    operations = [
        migrations.CreateModel(
            "ProxyKey",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sealed", models.TextField()),
            ],
        ),
        migrations.AlterField("service", "endpoint", AddressField(max_length=500)),
        migrations.AlterField("service", "live_endpoint", AddressField(blank=True, max_length=500)),
        migrations.RunPython(seal_queries),
    ]
