from typing import Any

from django.db import migrations

from portal.accounts.sealed_addresses import AddressField, seal_rows


def seal_queries(apps: Any, _: Any) -> None:
    seal_rows(apps.get_model("runs.Run"), "endpoint")


class Migration(migrations.Migration):
    dependencies = [("runs", "0004_index_certification_runs")]

    operations = [
        migrations.AlterField("run", "endpoint", AddressField(max_length=500)),
        migrations.RunPython(seal_queries),
    ]
