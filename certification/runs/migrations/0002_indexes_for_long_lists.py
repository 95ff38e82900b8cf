import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("runs", "0001_initial"),
        ("services", "0001_initial"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="run",
            name="organisation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="accounts.organisation",
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="service",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="services.service",
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="subject",
            field=models.UUIDField(null=True),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["organisation", "-created_at"], name="run_by_organisation"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["service", "-created_at"], name="run_by_service"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["subject", "-number"], name="run_by_subject"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["-created_at"], name="run_by_date"),
        ),
    ]
