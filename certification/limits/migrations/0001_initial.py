import uuid

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import certification.limits.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("services", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Defaults",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "user_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "user_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                (
                    "organisation_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "organisation_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "organisation_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                (
                    "runs_at_once",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="runs at once",
                    ),
                ),
                (
                    "host_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "host_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "host_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="HostLimit",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("host", models.CharField(max_length=300, unique=True)),
                (
                    "host_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "host_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "host_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
            ],
            options={
                "ordering": ["host"],
            },
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "user_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "user_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                (
                    "organisation_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "organisation_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "organisation_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                (
                    "runs_at_once",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="runs at once",
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ServiceLimit",
            fields=[
                (
                    "service",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="limit",
                        serialize=False,
                        to="services.service",
                    ),
                ),
                ("host", models.CharField(db_index=True, max_length=300)),
                ("addresses", models.JSONField(default=list)),
                (
                    "service_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "service_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "service_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                (
                    "subscriber_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "subscriber_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "subscriber_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                ("quiet_from", models.TimeField(blank=True, null=True)),
                ("quiet_until", models.TimeField(blank=True, null=True)),
                ("time_zone", models.CharField(default="UTC", max_length=60)),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "organisation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="accounts.organisation",
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="limits.plan",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                ("host", models.CharField(max_length=300)),
                ("address", models.CharField(max_length=60)),
                ("calls", models.PositiveBigIntegerField()),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="usage",
                        to="accounts.organisation",
                    ),
                ),
                (
                    "service",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="usage",
                        to="services.service",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="usage",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SubscriberLimit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "subscriber_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            certification.limits.models.require_number,
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a second",
                    ),
                ),
                (
                    "subscriber_in_flight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="calls in flight",
                    ),
                ),
                (
                    "subscriber_daily",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="calls a day",
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.organisation",
                    ),
                ),
                (
                    "stated",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subscribers",
                        to="limits.servicelimit",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("stated", "organisation"), name="one_subscriber_limit"
                    )
                ],
            },
        ),
    ]
