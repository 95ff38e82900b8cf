"""The limits that operators and providers set, and what has been used. Null is no limit."""

from datetime import time
from math import isnan
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from portal.accounts.models import Entity, Organisation, User
from registry.services.models import Service

FIGURES = ("rate", "in_flight", "daily")


def require_number(value: float) -> None:
    if isnan(value):
        raise ValidationError("Enter a number.")


def _rate() -> "models.FloatField[Any, float | None]":
    bounds: list[Any] = [require_number, MinValueValidator(0.01), MaxValueValidator(1_000_000)]
    return models.FloatField("calls a second", null=True, blank=True, validators=bounds)


def _count(name: str, most: int) -> "models.IntegerField[Any, int | None]":
    bounds = [MinValueValidator(1), MaxValueValidator(most)]
    return models.IntegerField(name, null=True, blank=True, validators=bounds)


def _in_flight() -> "models.IntegerField[Any, int | None]":
    return _count("calls in flight", 10_000)


def _daily() -> "models.IntegerField[Any, int | None]":
    return _count("calls a day", 1_000_000_000)


class Terms(models.Model):
    user_rate, user_in_flight, user_daily = _rate(), _in_flight(), _daily()
    organisation_rate, organisation_in_flight, organisation_daily = _rate(), _in_flight(), _daily()
    runs_at_once = _count("runs at once", 1_000)

    class Meta:
        abstract = True


class Defaults(Terms):
    """One row at most."""

    host_rate, host_in_flight, host_daily = _rate(), _in_flight(), _daily()

    def __str__(self) -> str:
        return "the default limits"

    @classmethod
    def current(cls) -> "Defaults":
        return cls.objects.first() or cls(id=1)


class Plan(Entity, Terms):
    """What it leaves empty, the defaults decide."""

    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Enrolment(models.Model):
    organisation = models.OneToOneField(Organisation, models.CASCADE, primary_key=True)
    plan = models.ForeignKey(Plan, models.CASCADE, related_name="enrolments")

    def __str__(self) -> str:
        return f"{self.organisation} on {self.plan}"


class HostLimit(Entity):
    """The operator's word on one host, in place of the default."""

    host = models.CharField(max_length=300, unique=True)
    host_rate, host_in_flight, host_daily = _rate(), _in_flight(), _daily()

    class Meta:
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host


class ServiceLimit(models.Model):
    """The provider's word. `host` and `addresses` say where the service was when last looked up."""

    service = models.OneToOneField(Service, models.CASCADE, primary_key=True, related_name="limit")
    host = models.CharField(max_length=300, db_index=True)
    addresses = models.JSONField(default=list)
    service_rate, service_in_flight, service_daily = _rate(), _in_flight(), _daily()
    subscriber_rate, subscriber_in_flight, subscriber_daily = _rate(), _in_flight(), _daily()
    quiet_from: "models.TimeField[Any, time | None]" = models.TimeField(null=True, blank=True)
    quiet_until: "models.TimeField[Any, time | None]" = models.TimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=60, default="UTC")

    def __str__(self) -> str:
        return f"the limits of {self.service}"


class SubscriberLimit(models.Model):
    """The provider's word on one organisation. What it leaves empty is as for all the others."""

    stated = models.ForeignKey(ServiceLimit, models.CASCADE, related_name="subscribers")
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="+")
    subscriber_rate, subscriber_in_flight, subscriber_daily = _rate(), _in_flight(), _daily()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stated", "organisation"], name="one_subscriber_limit")
        ]

    def __str__(self) -> str:
        return f"the limits of {self.organisation} at {self.stated.service}"


class Usage(models.Model):
    """Calls on one day of UTC. Rows may repeat, so they are always summed."""

    day = models.DateField(db_index=True)
    service = models.ForeignKey(
        Service, models.CASCADE, null=True, related_name="usage", db_index=False
    )
    organisation = models.ForeignKey(
        Organisation, models.CASCADE, related_name="usage", db_index=False
    )
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="usage")
    host = models.CharField(max_length=300)
    address = models.CharField(max_length=60)
    calls = models.PositiveBigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["organisation", "day"], name="usage_by_organisation"),
            models.Index(fields=["service", "day", "organisation"], name="usage_by_service"),
            models.Index(fields=["host", "day"], name="usage_by_host"),
        ]

    def __str__(self) -> str:
        return f"{self.calls} calls on {self.day}"
