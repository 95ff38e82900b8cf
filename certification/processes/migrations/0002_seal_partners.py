from typing import Any

from django.db import migrations, models

from portal.accounts.sealed_addresses import AddressField, seal_rows
from portal.accounts.sealing import seal


def seal_partners(apps: Any, _: Any) -> None:
    model = apps.get_model("processes.Partner")
    for key, params in list(model.objects.values_list("id", "params")):
        model.objects.filter(id=key).update(sealed_params=seal(params))
    seal_rows(model, "address")


class Migration(migrations.Migration):
    dependencies = [("processes", "0001_initial")]

    operations = [
        migrations.AlterField("partner", "address", AddressField(blank=True, max_length=500)),
        migrations.AddField("partner", "sealed_params", models.TextField(blank=True)),
        migrations.RunPython(seal_partners),
        migrations.RemoveField("partner", "params"),
    ]
