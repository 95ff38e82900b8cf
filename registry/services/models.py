"""Services, and their providers' proofs of control."""

import secrets
from typing import Any

from django.db import models
from django.urls import reverse

from portal.accounts.models import Entity, Organisation
from portal.accounts.sealed_addresses import AddressField
from portal.accounts.sealing import unseal
from registry.services.addresses import without_query
from registry.specifications.models import Specification
from registry.standards.models import Version


class Status(models.TextChoices):
    PENDING = "pending"
    LISTED = "listed"
    DENIED = "denied"
    SUSPENDED = "suspended"
    RETIRED = "retired"


class Service(Entity):
    """What the provider claims now. Each run keeps a copy of what it tested."""

    provider = models.ForeignKey(Organisation, models.PROTECT, related_name="services")
    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    release = models.CharField(max_length=50)
    endpoint = AddressField(max_length=500)
    live_endpoint = AddressField(max_length=500, blank=True)  # where `endpoint` is for tests
    specification = models.ForeignKey(Specification, models.PROTECT, related_name="services")
    # What it claims of a body's. Without one, the provider supplied the specification itself.
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="services")
    profile = models.CharField(max_length=100, blank=True)
    # Certification was asked for before control was proved, and starts once it is.
    awaits_certification = models.BooleanField(default=False)
    awaited_certifier = models.ForeignKey(
        Organisation, models.SET_NULL, null=True, related_name="+"
    )
    public_files = models.BooleanField(default=False)  # of its own specification, once it is listed
    side_effects = models.BooleanField(default=False)
    binding = models.TextField(blank=True)  # of a WSDL; none leaves the choice to the engine
    sealed_params = models.TextField(blank=True)
    sealed_credentials = models.TextField(blank=True)
    sealed_inputs = models.TextField(blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING, db_index=True)
    keywords = models.TextField(blank=True)  # case-folded, since SQLite folds only ASCII

    class Meta:
        ordering = ["name", "id"]
        indexes = [
            models.Index(fields=["name", "id", "status", "provider"], name="service_by_name"),
            models.Index(fields=["provider", "name", "id", "status"], name="service_by_provider"),
            models.Index(fields=["version", "name", "id", "status"], name="service_by_version"),
            models.Index(fields=["id", "status", "provider"], name="service_by_id"),
            models.Index(fields=["-created_at"], name="service_by_date"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("service", args=[self.id])

    @property
    def public_endpoint(self) -> str:
        return without_query(self.endpoint)

    @property
    def live(self) -> str:
        return self.live_endpoint or self.endpoint

    @property
    def public_live_endpoint(self) -> str:
        return without_query(self.live_endpoint)

    @property
    def has_open_files(self) -> bool:
        """Whether all who may see the service may read its specification."""
        return self.public_files or self.version_id is not None

    @property
    def params(self) -> dict[str, str]:
        return unseal(self.sealed_params) if self.sealed_params else {}

    @property
    def credentials(self) -> dict[str, Any]:
        """By kind, as in the file that `audition run --credentials` takes."""
        return unseal(self.sealed_credentials) if self.sealed_credentials else {}

    @property
    def inputs(self) -> dict[str, str]:
        """The provider's working values: for each operation, an object as JSON."""
        return unseal(self.sealed_inputs) if self.sealed_inputs else {}


def new_proof_token() -> str:
    return f"audition-proof={secrets.token_hex(16)}"


class Proof(Entity):
    """An organisation's claim to one scheme, host and port."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="proofs")
    origin = models.CharField(max_length=510)
    token = models.CharField(max_length=100, default=new_proof_token)
    proved_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "origin"], name="one_proof")]


class ProxyKey(models.Model):
    """Its one row signs proxies' addresses, which must outlast a change of the secret key."""

    sealed = models.TextField()

    def __str__(self) -> str:
        return "The proxies' key"


class AuditionCredential(Entity):
    """What a service's test deployment shows when it looks up a dependency."""

    service = models.OneToOneField(Service, models.CASCADE, related_name="audition_credential")
    digest = models.CharField(max_length=64, unique=True)
