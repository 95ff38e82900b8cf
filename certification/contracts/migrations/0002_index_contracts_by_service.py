from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("contracts", "0001_initial"),
        ("services", "0002_indexes_for_long_lists"),
        ("specifications", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="contract",
            index=models.Index(fields=["service", "stage", "id"], name="contract_by_service"),
        ),
    ]
