import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("runs", "0001_initial"),
        ("services", "0001_initial"),
        ("specifications", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Index",
            fields=[
                (
                    "specification",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="index",
                        serialize=False,
                        to="specifications.specification",
                    ),
                ),
                ("digest", models.TextField()),
                ("signatures", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Application",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.TextField()),
                ("description", models.TextField(blank=True)),
                ("paths", models.JSONField()),
                ("drawing", models.TextField(blank=True)),
                ("drawn_states", models.JSONField(null=True)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="applications",
                        to="accounts.organisation",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="ApplicationFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="selections.application",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Search",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.TextField()),
                ("signatures", models.TextField()),
                ("outline", models.JSONField()),
                ("examples_name", models.TextField(blank=True)),
                ("examples", models.BinaryField(default=b"")),
                ("pattern", models.TextField(blank=True)),
                ("confirm", models.BooleanField(default=False)),
                ("follows", models.BooleanField(default=False)),
                ("is_due", models.BooleanField(db_index=True, default=False)),
                ("searched_at", models.DateTimeField(null=True)),
                (
                    "application",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="searches",
                        to="selections.application",
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="searches",
                        to="accounts.organisation",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="SearchFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="selections.search",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("claim", models.CharField(max_length=64)),
                ("score", models.FloatField()),
                ("obstacle", models.TextField(blank=True)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                            ("inconclusive", "Inconclusive"),
                            ("error", "Error"),
                        ],
                        max_length=20,
                    ),
                ),
                ("step", models.PositiveSmallIntegerField(default=1)),
                ("reason", models.TextField(blank=True)),
                ("selection", models.JSONField()),
                ("is_veiled", models.BooleanField(default=False)),
                ("wrapper", models.JSONField(null=True)),
                ("story", models.JSONField(default=list)),
                ("cases", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("calls", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("tested_at", models.DateTimeField(null=True)),
                ("is_silent", models.BooleanField(default=False)),
                ("sealed_supplies", models.TextField(blank=True)),
                ("origin", models.TextField(blank=True)),
                ("token", models.CharField(blank=True, max_length=32, null=True, unique=True)),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="runs.run",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidacies",
                        to="services.service",
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="selections.search",
                    ),
                ),
            ],
            options={
                "ordering": ["-score", "created_at", "id"],
                "constraints": [
                    models.UniqueConstraint(fields=("search", "service"), name="ranked_once")
                ],
            },
        ),
    ]
