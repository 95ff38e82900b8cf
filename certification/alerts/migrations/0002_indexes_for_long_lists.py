from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("alerts", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                fields=["organisation", "-created_at", "id"], name="delivery_by_date"
            ),
        ),
    ]
