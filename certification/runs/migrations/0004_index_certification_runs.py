from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("runs", "0003_index_runs_by_end"),
        ("services", "0002_indexes_for_long_lists"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("purpose", "certification")),
                fields=["version", "service", "number", "id", "finished_at", "verdict", "basis"],
                name="run_for_certification",
            ),
        ),
    ]
