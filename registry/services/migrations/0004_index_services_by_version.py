from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_index_audit_by_action"),
        ("services", "0003_seal_queries_and_keep_a_proxy_key"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="service",
            index=models.Index(
                fields=["version", "name", "id", "status"], name="service_by_version"
            ),
        ),
    ]
