from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("runs", "0002_indexes_for_long_lists"),
        ("services", "0002_indexes_for_long_lists"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["purpose", "finished_at"], name="run_by_end"),
        ),
    ]
