from django.db import migrations, models

from portal.storage.trigrams import trigram_index


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("services", "0001_initial"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="service",
            index=models.Index(fields=["name", "id", "status", "provider"], name="service_by_name"),
        ),
        migrations.AddIndex(
            model_name="service",
            index=models.Index(
                fields=["provider", "name", "id", "status"], name="service_by_provider"
            ),
        ),
        migrations.AddIndex(
            model_name="service",
            index=models.Index(fields=["id", "status", "provider"], name="service_by_id"),
        ),
        migrations.AddIndex(
            model_name="service",
            index=models.Index(fields=["-created_at"], name="service_by_date"),
        ),
        trigram_index("service_by_words", "services_service", "keywords"),
    ]
