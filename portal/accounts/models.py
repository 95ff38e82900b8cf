"""Who uses the portal, and on whose behalf."""

from secrets import token_urlsafe
from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.utils import timezone

from portal.accounts.sealing import unseal


class Entity(models.Model):
    """A row whose id appears in addresses, and so must reveal nothing."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Role(models.TextChoices):
    ADMIN = "admin"
    MEMBER = "member"
    VIEWER = "viewer"


class Capacity(models.TextChoices):
    """What an organisation may act as only by the operator's grant."""

    BODY = "body", "standards body"
    CERTIFIER = "certifier", "certifier"


class Scope(models.TextChoices):
    """Every token may read. The other scopes each allow one kind of change."""

    READ = "read", "Read what you can see"
    SERVICES = "services", "Submit and change services, and start runs"
    STANDARDS = "standards", "Draft and publish specifications"
    REVIEWS = "reviews", "Review, issue, suspend and revoke"
    ORGANISATION = "organisation", "Manage the organisation, its members and your tokens"
    OPERATOR = "operator", "Act as the portal's operator"


class User(Entity, AbstractBaseUser):
    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_operator = models.BooleanField(default=False)

    objects = BaseUserManager()

    USERNAME_FIELD = "email"

    # Set for the length of a request, so that the membership that was checked is the one that acts.
    acting_as: "Membership | None" = None
    token: "ApiToken | None" = None

    def __str__(self) -> str:
        return self.email

    @property
    def membership(self) -> "Membership":
        """The one that the user acts under. Every user has at least one."""
        return self.acting_as or self.memberships.select_related("organisation").latest()

    @property
    def organisation(self) -> "Organisation":
        """The one that the user acts for."""
        return self.membership.organisation

    @property
    def other_memberships(self) -> "models.QuerySet[Membership]":
        """The few that were chosen last, to switch to."""
        others = self.memberships.exclude(id=self.membership.id).select_related("organisation")
        return others.order_by("-chosen_at")[:10]

    @property
    def tokens(self) -> "models.QuerySet[ApiToken]":
        return ApiToken.objects.filter(membership__user=self)


Viewer = User | AnonymousUser


class Organisation(Entity):
    """Any may provide and subscribe. The operator grants the rest."""

    name = models.CharField(max_length=100)
    is_body = models.BooleanField(default=False)
    is_certifier = models.BooleanField(default=False)
    domain = models.CharField(max_length=253, blank=True)  # only once it is verified
    deleted_at = models.DateTimeField(null=True)  # its name stays on what others rely on
    members = models.ManyToManyField(User, through="Membership", related_name="organisations")

    def __str__(self) -> str:
        return self.name

    @property
    def capacities(self) -> list[Capacity]:
        return [each for each in Capacity if getattr(self, f"is_{each}")]


class Membership(Entity):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    chosen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "organisation"], name="member_once")]
        get_latest_by = "chosen_at"

    def __str__(self) -> str:
        return f"{self.user} in {self.organisation}"

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def may_write(self) -> bool:
        return self.role != Role.VIEWER


class Invitation(Entity):
    """Good for one person. Without an organisation, it makes an operator."""

    organisation = models.ForeignKey(
        Organisation, models.CASCADE, null=True, related_name="invitations"
    )
    inviter = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="invitations")
    email = models.EmailField(blank=True)  # none where anyone with the link may accept
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.email or "anyone with the link"


class CapacityRequest(Entity):
    """Lasts until the operator answers it."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="capacity_requests")
    capacity = models.CharField(max_length=10, choices=Capacity)
    reason = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "capacity"], name="asked_once")
        ]

    def __str__(self) -> str:
        return f"{self.organisation} as {self.get_capacity_display()}"


class DomainClaim(Entity):
    """A domain that is yet to be verified."""

    organisation = models.OneToOneField(Organisation, models.CASCADE, related_name="domain_claim")
    domain = models.CharField(max_length=253)
    token = models.CharField(max_length=64, default=token_urlsafe)

    def __str__(self) -> str:
        return self.domain


class ApiToken(Entity):
    """Only the digest is kept."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    scopes = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Mail(Entity):
    """A row of the outbox."""

    class State(models.TextChoices):
        SHOWN = "shown"  # to the operator, for want of a mail server
        QUEUED = "queued"
        SENT = "sent"
        FAILED = "failed"

    to = models.EmailField()
    subject = models.TextField()
    sealed_text = models.TextField()  # it may hold a link that resets a password
    state = models.CharField(max_length=10, choices=State)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    failure = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "due_at"], name="mail_due"),
            models.Index(fields=["-created_at", "id"], name="mail_by_date"),
        ]
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.subject

    @property
    def text(self) -> str:
        return str(unseal(self.sealed_text))


class AuditEntry(models.Model):
    """Holds names as they were, and no foreign keys, so that it outlives what it speaks of."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.TextField(blank=True)  # none where the portal itself acted
    action = models.CharField(max_length=50)
    organisation = models.UUIDField(null=True, db_index=True)  # whose log shows it
    subject = models.CharField(max_length=100)
    text = models.TextField()
    is_copy = models.BooleanField(default=False)  # of the entry before it, for another party

    class Meta:
        ordering = ["-id"]
        indexes = [
            models.Index(fields=["organisation", "-id"], name="audit_by_organisation"),
            models.Index(fields=["subject"], name="audit_by_subject"),
            models.Index(fields=["organisation", "action"], name="audit_by_action"),
        ]

    def __str__(self) -> str:
        return self.text
