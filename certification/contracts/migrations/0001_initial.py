import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("certificates", "0001_initial"),
        ("runs", "0001_initial"),
        ("services", "0001_initial"),
        ("specifications", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="LiveInterface",
            fields=[
                (
                    "service",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="live_interface",
                        serialize=False,
                        to="services.service",
                    ),
                ),
                ("path", models.CharField(blank=True, max_length=500)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "service",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="offer",
                        serialize=False,
                        to="services.service",
                    ),
                ),
                (
                    "policy",
                    models.CharField(
                        choices=[
                            ("ask", "Only under a contract"),
                            ("trials", "Trials are open to all"),
                            ("open", "Trials and contracts are open"),
                        ],
                        default="ask",
                        max_length=10,
                    ),
                ),
                ("side_effects", models.BooleanField(default=False)),
                ("shortest_interval", models.PositiveIntegerField(default=300)),
            ],
        ),
        migrations.CreateModel(
            name="Contract",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_delegated", models.BooleanField(default=False)),
                ("name", models.CharField(max_length=100)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("proposed", "Proposed"),
                            ("active", "Active"),
                            ("declined", "Declined"),
                            ("ended", "Ended"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("binding", models.TextField(blank=True)),
                ("release", models.CharField(max_length=50)),
                ("suites", models.JSONField()),
                ("levels", models.JSONField(default=list)),
                ("warnings", models.JSONField(default=list)),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("soft", "Soft: the chosen fields"),
                            ("strong", "Strong: the whole answer"),
                        ],
                        default="soft",
                        max_length=10,
                    ),
                ),
                ("on_test_endpoint", models.BooleanField(default=False)),
                ("side_effects", models.BooleanField(default=False)),
                ("interval", models.PositiveIntegerField()),
                ("cron", models.CharField(blank=True, max_length=100)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("starts_on", models.DateField()),
                ("ends_on", models.DateField()),
                ("sealed_supplies", models.TextField(blank=True)),
                ("origin", models.TextField()),
                (
                    "certifier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mandates",
                        to="accounts.organisation",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contracts",
                        to="services.service",
                    ),
                ),
                (
                    "specification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contracts",
                        to="specifications.specification",
                    ),
                ),
                (
                    "subscriber",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contracts",
                        to="accounts.organisation",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("text", models.TextField()),
                (
                    "contract",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="contracts.contract",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Maintenance",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("reason", models.CharField(max_length=200)),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="maintenance",
                        to="services.service",
                    ),
                ),
            ],
            options={
                "ordering": ["starts_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Monitor",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("key", models.CharField(max_length=64)),
                ("spread", models.DurationField()),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("missed_since", models.DateTimeField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=20)),
                (
                    "certificate",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="monitor",
                        to="certificates.certificate",
                    ),
                ),
                (
                    "contract",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="monitor",
                        to="contracts.contract",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="monitors",
                        to="services.service",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("release", models.CharField(max_length=50)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                            ("gap", "Gap"),
                            ("maintenance", "Maintenance"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                ("summary", models.TextField(blank=True)),
                ("signs", models.JSONField(default=dict)),
                ("reasons", models.JSONField(default=dict)),
                ("failures", models.JSONField(default=list)),
                ("standings", models.JSONField(default=list)),
                ("usage", models.JSONField(default=dict)),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="checks",
                        to="runs.run",
                    ),
                ),
                (
                    "monitor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="contracts.monitor",
                    ),
                ),
            ],
            options={
                "ordering": ["-at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Rollup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("is_daily", models.BooleanField(default=False)),
                ("tally", models.JSONField(default=dict)),
                (
                    "monitor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rollups",
                        to="contracts.monitor",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="contract",
            index=models.Index(fields=["stage", "ends_on"], name="contracts_c_stage_0493ec_idx"),
        ),
        migrations.AddIndex(
            model_name="check",
            index=models.Index(fields=["monitor", "-at"], name="contracts_c_monitor_93f6fe_idx"),
        ),
        migrations.AddIndex(
            model_name="check",
            index=models.Index(fields=["at"], name="contracts_c_at_e3f11b_idx"),
        ),
        migrations.AddConstraint(
            model_name="check",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "pending")),
                fields=("monitor",),
                name="one_pending_check",
            ),
        ),
        migrations.AddIndex(
            model_name="rollup",
            index=models.Index(fields=["is_daily", "at"], name="contracts_r_is_dail_23d571_idx"),
        ),
        migrations.AddConstraint(
            model_name="rollup",
            constraint=models.UniqueConstraint(fields=("monitor", "at"), name="rolled_up_once"),
        ),
    ]
