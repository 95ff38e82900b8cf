"""Providers and their services, for tests that use the portal's database."""

from functools import cache
from ipaddress import ip_network

import pytest

from certification.runs.conduct import conduct
from portal.accounts.models import User
from portal.accounts.organisations import found_organisation
from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.seeding import files_of
from portal.network.policy import LOOPBACK
from registry.services.claims import request_certification
from registry.services.details import DETAILS, Details
from registry.services.submission import amend, request_audition, submit
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from registry.standards.publishing import Terms, draft_version, found_standard, publish

SECRET = "s3cr3t<&>canary"
SUITE_WITH_PARAMETER = b"""
suite: Private
cases:
  - case: the provider's own zone is served
    steps:
      - call: quote
        inputs: {zone: =params.zone, parcel: [{grams: 1}]}
"""


@pytest.fixture
def owner(db, settings):
    """A provider on a portal that admits loopback."""
    settings.ALLOWED_NETWORKS = (ip_network("127.0.0.0/8"),)
    return provider("Acme")


@pytest.fixture
def outsider(db):
    return provider("Rival")


def provider(name):
    user = User.objects.create(email=f"{name.lower()}@example.org")
    found_organisation(user, name)
    return user


def files(slug="postage", *more):
    return [*files_of(EXAMPLES[slug]), *more]


@cache
def reading(slug="postage", *more):
    return read_upload(Upload(files(slug, *more)), LOOPBACK)


def submitted(user, endpoint, specification=None, **details):
    details = Details(endpoint=endpoint, **{"side_effects": True, **details})
    return submit(user.organisation, details, specification or reading(), user)


def body(name="Guild"):
    user = provider(name)
    user.organisations.update(is_body=True)
    return User.objects.get(id=user.id)


def drafted(user, specification=None, number="1.0", name="Postage rates"):
    standard = user.organisation.standards.filter(name=name).first()
    standard = standard or found_standard(user, Terms(name=name))
    return draft_version(standard, specification or reading(), number)


def published(user, specification=None, number="1.0", name="Postage rates"):
    return publish(user, drafted(user, specification, number, name))


def claimed(user, version, endpoint, **details):
    return submitted(user, endpoint, version, **details)


def changed(service, specification=None, **changes):
    details = {name: getattr(service, name) for name in DETAILS} | changes
    return amend(service, Details(**details), specification)


def auditioned(service):
    """Conducts the service's open run, or a new one, as a worker would."""
    request_audition(service)
    conduct(service.runs.latest("number").id)
    service.refresh_from_db()
    return service.runs.latest("number")


def certified(service, user):
    """Asks for certification, and conducts that run as a worker would."""
    request_certification(service, user)
    run = service.runs.filter(purpose="certification").latest("number")
    conduct(run.id)
    service.refresh_from_db()
    return service.runs.get(id=run.id)
