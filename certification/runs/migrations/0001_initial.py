import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import certification.runs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("services", "0001_initial"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("purpose", models.CharField(default="audition", max_length=20)),
                ("subject", models.UUIDField(db_index=True, null=True)),
                ("details", models.JSONField(default=dict)),
                ("number", models.PositiveIntegerField()),
                ("profile", models.CharField(blank=True, max_length=100)),
                ("release", models.CharField(max_length=50)),
                ("endpoint", models.CharField(max_length=500)),
                ("side_effects", models.BooleanField()),
                ("binding", models.TextField(blank=True)),
                ("seed", models.PositiveIntegerField(default=certification.runs.models.new_seed)),
                ("sealed_supplies", models.TextField(blank=True)),
                ("scheduled", models.BooleanField(default=False)),
                ("place", models.TextField(blank=True)),
                ("only_reads", models.BooleanField(default=False)),
                ("keeps_place", models.BooleanField(default=False)),
                ("served_at", models.DateTimeField(null=True)),
                ("waits_for", models.TextField(blank=True)),
                ("waits_until", models.DateTimeField(null=True)),
                ("restarts", models.PositiveSmallIntegerField(default=0)),
                ("cancelled", models.BooleanField(default=False)),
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
                ("interruptions", models.PositiveSmallIntegerField(default=0)),
                ("progress", models.JSONField(default=dict)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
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
                ("summary", models.TextField(blank=True)),
                ("basis", models.CharField(blank=True, max_length=20)),
                ("calls", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("strategies", models.JSONField(default=list)),
                ("doubts", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("timings", models.JSONField(default=list)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="accounts.organisation",
                    ),
                ),
                (
                    "readers",
                    models.ManyToManyField(
                        related_name="readable_runs", to="accounts.organisation"
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="services.service",
                    ),
                ),
                (
                    "specification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="specifications.specification",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="standards.version",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("revision", models.PositiveIntegerField(default=1)),
                ("key", models.CharField(max_length=64)),
                ("check_name", models.TextField()),
                ("level", models.CharField(max_length=10)),
                ("message", models.TextField()),
                ("operation", models.TextField(blank=True)),
                ("requirement", models.TextField(blank=True)),
                ("steps", models.JSONField()),
                ("suite", models.TextField(blank=True)),
                ("curl", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["level", "number"],
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="checkpoint",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("sealed", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Addition",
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
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="additions",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="CoverageItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=30)),
                ("name", models.TextField()),
                ("status", models.CharField(max_length=20)),
                ("requirement", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                ("mark", models.TextField(blank=True)),
                ("witness", models.JSONField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="coverage",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="run",
            name="replayed",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="replays",
                to="runs.finding",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="runs.run"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["state", "due_at"], name="runs_run_state_a5b411_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["organisation", "served_at"], name="runs_run_organis_00c7f9_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("purpose__in", ["audition", "practice", "certification"])),
                fields=("service", "number"),
                name="run_numbers_differ",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("purpose__in", ["audition", "practice", "certification"]),
                    models.Q(("state", "finished"), _negated=True),
                ),
                fields=("service", "purpose"),
                name="one_open_run",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "finished"), _negated=True),
                fields=("replayed",),
                name="one_open_replay",
            ),
        ),
        migrations.AddConstraint(
            model_name="finding",
            constraint=models.UniqueConstraint(fields=("run", "key"), name="found_once"),
        ),
    ]
