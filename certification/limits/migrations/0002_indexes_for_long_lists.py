import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("limits", "0001_initial"),
        ("services", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="usage",
            name="organisation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="usage",
                to="accounts.organisation",
            ),
        ),
        migrations.AlterField(
            model_name="usage",
            name="service",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="usage",
                to="services.service",
            ),
        ),
        migrations.AddIndex(
            model_name="usage",
            index=models.Index(fields=["organisation", "day"], name="usage_by_organisation"),
        ),
        migrations.AddIndex(
            model_name="usage",
            index=models.Index(fields=["service", "day", "organisation"], name="usage_by_service"),
        ),
        migrations.AddIndex(
            model_name="usage",
            index=models.Index(fields=["host", "day"], name="usage_by_host"),
        ),
    ]
