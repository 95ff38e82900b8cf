import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import certification.mocks.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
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
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("progress", models.JSONField(default=dict)),
                ("result", models.JSONField(null=True)),
                ("failure", models.TextField(blank=True)),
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
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("state",),
                        name="one_measurement",
                    )
                ],
            },
        ),
    ]
