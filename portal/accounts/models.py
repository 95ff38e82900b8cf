"""Who uses the portal, and on whose behalf."""

from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import AnonymousUser
from django.db import models


class Entity(models.Model):
    """A row whose id appears in addresses, and so must reveal nothing."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class User(Entity, AbstractBaseUser):
    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_operator = models.BooleanField(default=False)

    objects = BaseUserManager()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.email

    @property
    def organisation(self) -> "Organisation":
        """The one that the user acts for."""
        return self.organisations.earliest("created_at")


Viewer = User | AnonymousUser


class Organisation(Entity):
    """Any may provide and subscribe. The operator grants the rest."""

    name = models.CharField(max_length=100)
    is_body = models.BooleanField(default=False)
    is_certifier = models.BooleanField(default=False)
    domain = models.CharField(max_length=253, blank=True)  # only once it is verified
    members = models.ManyToManyField(User, through="Membership", related_name="organisations")

    def __str__(self) -> str:
        return self.name


class Membership(Entity):
    user = models.ForeignKey(User, models.CASCADE)
    organisation = models.ForeignKey(Organisation, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "organisation"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.organisation}"


class ApiToken(Entity):
    """Only the digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"Token of {self.user}"


class AuditEntry(models.Model):
    """Holds names as they were, and no foreign keys, so that it outlives what it speaks of."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.TextField(blank=True)  # none where the portal itself acted
    action = models.CharField(max_length=50)
    organisation = models.UUIDField(null=True, db_index=True)  # whose log shows it
    subject = models.CharField(max_length=100)
    text = models.TextField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
