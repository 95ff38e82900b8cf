"""Certificates, their evidence, and the keys that sign them."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from certification.runs.models import Run
from portal.accounts.models import Entity, Organisation
from registry.services.models import Service
from registry.standards.models import Version


class SigningKey(models.Model):
    kid = models.CharField(primary_key=True, max_length=64)
    public = models.JSONField()
    sealed_private = models.TextField(blank=True)  # forgotten once the key is retired
    current = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["current"], condition=models.Q(current=True), name="one_current_key"
            )
        ]

    def __str__(self) -> str:
        return self.kid


class Standing(models.TextChoices):
    VALID = "valid"
    SUPERSEDED = "superseded"
    SUSPENDED = "suspended"
    REVOKED = "revoked"
    EXPIRED = "expired"


# Any other status is final.
IN_FORCE = (Standing.VALID, Standing.SUSPENDED)
TERM_ENDED = "Its term has ended."


class Certificate(Entity):
    """`claims` and `jws` never change, and are public whatever becomes of the service."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="certificates")
    run = models.OneToOneField(Run, models.PROTECT, related_name="certificate")
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="certificates")
    certifier = models.ForeignKey(
        Organisation, models.PROTECT, null=True, related_name="certificates"
    )
    key = models.ForeignKey(SigningKey, models.PROTECT, related_name="certificates")
    claims = models.JSONField()
    jws = models.TextField()
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    status = models.CharField(max_length=20, choices=Standing, default=Standing.VALID)
    status_reason = models.TextField(blank=True)
    status_changed_at = models.DateTimeField(null=True)
    reminded_at = models.DateTimeField(null=True)
    evidence_is_public = models.BooleanField(default=False)

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["status", "expires_at"]),
            # It holds all that a list is filtered by, so that only a page's own rows are read.
            models.Index(
                fields=["-created_at", "id", "service", "certifier", "version", "status"],
                name="certificate_by_date",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["service"],
                condition=models.Q(status__in=["valid", "suspended"]),
                name="one_certificate_in_force",
            )
        ]

    def __str__(self) -> str:
        return f"{self.claims['service']} {self.claims['release']}"

    def get_absolute_url(self) -> str:
        return reverse("certificate", args=[self.id])

    @property
    def standing(self) -> str:
        """The status, without waiting for the sweep to notice that the term has ended."""
        is_over = self.status in IN_FORCE and self.expires_at <= timezone.now()
        return Standing.EXPIRED if is_over else self.status

    @property
    def reason(self) -> str:
        return self.status_reason if self.standing == self.status else TERM_ENDED

    @property
    def waived(self) -> list[str]:
        """The ids of the body's requirements that were waived."""
        waivers = self.claims["waivers"]
        return [
            each["requirement"] for each in waivers if each["requirement"] and not each["addition"]
        ]


class Cause(models.TextChoices):
    AUDITION = "audition"  # the provider's own later run failed
    RETEST = "retest"  # a periodic test failed
    SUSPENSION = "suspension"  # a person's decision
    REVOCATION = "revocation"  # a person's decision


BY_HAND = (Cause.SUSPENSION, Cause.REVOCATION)


class Hold(Entity):
    """Who or what suspended or revoked a certificate. It is suspended until every hold is lifted.

    A person's hold outlives the certificate, and keeps the service from earning another unseen.
    """

    certificate = models.ForeignKey(Certificate, models.PROTECT, related_name="holds")
    cause = models.CharField(max_length=20, choices=Cause)
    # None where the operator, or the portal itself, placed it.
    organisation = models.ForeignKey(Organisation, models.PROTECT, null=True, related_name="holds")
    reason = models.TextField()
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.reason

    @property
    def holder(self) -> str:
        if self.organisation:
            return self.organisation.name
        return "the portal's operator" if self.cause in BY_HAND else "the portal"


class Evidence(models.Model):
    """The runs' reports, frozen as the very bytes whose hash was signed."""

    certificate = models.OneToOneField(Certificate, models.PROTECT, primary_key=True)
    compressed = models.BinaryField()

    def __str__(self) -> str:
        return f"Evidence for {self.certificate_id}"
