from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("certificates", "0001_initial"),
        ("runs", "0001_initial"),
        ("services", "0001_initial"),
        ("standards", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="certificate",
            index=models.Index(
                fields=["-created_at", "id", "service", "certifier", "version", "status"],
                name="certificate_by_date",
            ),
        ),
    ]
