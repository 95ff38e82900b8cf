"""Certificates, their evidence, and the keys that sign them."""

from django.db import models
from django.urls import reverse

from certification.runs.models import Run
from portal.accounts.models import Entity
from registry.services.models import Service


class SigningKey(models.Model):
    kid = models.CharField(primary_key=True, max_length=64)
    public = models.JSONField()
    sealed_private = models.TextField()
    current = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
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


class Certificate(Entity):
    """`claims` and `jws` never change, and are public whatever becomes of the service."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="certificates")
    run = models.OneToOneField(Run, models.PROTECT, related_name="certificate")
    key = models.ForeignKey(SigningKey, models.PROTECT)
    claims = models.JSONField()
    jws = models.TextField()
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    status = models.CharField(max_length=20, choices=Standing, default=Standing.VALID)
    status_reason = models.TextField(blank=True)
    status_changed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["service"], condition=models.Q(status="valid"), name="one_valid_certificate"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("certificate", args=[self.id])


class Evidence(models.Model):
    """The run's report, frozen as the very bytes whose hash was signed."""

    certificate = models.OneToOneField(Certificate, models.PROTECT, primary_key=True)
    compressed = models.BinaryField()

    def __str__(self) -> str:
        return f"Evidence for {self.certificate_id}"
