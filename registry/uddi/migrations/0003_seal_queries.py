from typing import Any

from django.db import migrations

from portal.accounts.sealed_addresses import AddressField, seal_rows


def seal_queries(apps: Any, _: Any) -> None:
    seal_rows(apps.get_model("uddi.Entry"), "document")


class Migration(migrations.Migration):
    dependencies = [("uddi", "0002_indexes_for_long_lists")]

    operations = [
        migrations.AlterField("entry", "document", AddressField()),
        migrations.RunPython(seal_queries),
    ]
