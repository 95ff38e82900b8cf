import django.db.models.deletion
from django.db import migrations, models

import certification.mocks.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("specifications", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="HostedMock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=certification.mocks.models.new_token, max_length=32, unique=True
                    ),
                ),
                (
                    "specification",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mock",
                        to="specifications.specification",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                (
                    "job_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                (
                    "specification",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="measurement",
                        to="specifications.specification",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("jobs.job",),
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "job_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("profile", models.TextField(blank=True)),
                (
                    "specification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="specifications.specification",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("jobs.job",),
        ),
    ]
