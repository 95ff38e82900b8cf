"""Tries a specification's tests on its own mock, which shows where they contradict each other."""

from django.core.exceptions import ValidationError

from certification.mocks import job
from portal.sandbox.plain import Plain
from registry.specifications.derived import derived
from registry.specifications.models import Specification

KEY = "trials/"


def try_on_mock(specification: Specification, profile: str) -> Plain:
    """It is seeded and the files never change, so each profile is tried once."""
    names = ["", *(each["name"] for each in specification.summary["profiles"])]
    if profile not in names:
        raise ValidationError({"profile": f"The specification has no profile '{profile}'."})
    key = f"{KEY}{names.index(profile):04}"
    return dict(derived(specification, key, "This trial", job.trial, profile))


def trials_of(specification: Specification) -> list[Plain]:
    kept = specification.derivations.filter(key__startswith=KEY).order_by("key")
    return [each.content for each in kept]
