"""What people may do to a certificate that has been issued."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from certification.certificates import standing
from certification.certificates.models import (
    BY_HAND,
    IN_FORCE,
    Cause,
    Certificate,
    Hold,
    Standing,
)
from portal.accounts.models import Membership, Organisation, User, Viewer
from portal.accounts.organisations import organisations_of
from registry.services.listing import locked
from registry.services.models import Service
from registry.standards.models import Version

LONGEST_REASON = 1000


def overseen_by(viewer: Viewer) -> QuerySet[Certificate]:
    """Nobody oversees the service of an organisation that they belong to."""
    if not isinstance(viewer, User):
        return Certificate.objects.none()
    overseen = Certificate.objects.all() if viewer.is_operator else _in_charge(viewer)
    own = Membership.objects.filter(user=viewer).values("organisation")
    return overseen.filter(
        ~Exists(Service.objects.filter(id=OuterRef("service"), provider__in=own))
    )


def belongs_to_provider(user: User, service: Service) -> bool:
    """Whichever organisation they are acting for."""
    return Membership.objects.filter(user=user, organisation=service.provider_id).exists()


def stated(reason: str) -> str:
    if not (reason := reason.strip()):
        raise ValidationError({"reason": "Give a reason."})
    if len(reason) > LONGEST_REASON:
        raise ValidationError({"reason": f"Keep the reason to {LONGEST_REASON:,} characters."})
    return reason


def liftable(certificate: Certificate, user: User) -> QuerySet[Hold]:
    """Their own organisation's and the portal's. The operator may lift any."""
    holds = certificate.holds.filter(lifted_at=None)
    if certificate.standing not in IN_FORCE:
        holds = holds.filter(cause__in=BY_HAND)  # the others have ended with it
    if user.is_operator:
        return holds
    return holds.filter(Q(organisation__in=organisations_of(user)) | ~Q(cause__in=BY_HAND))


@transaction.atomic
def suspend(certificate: Certificate, user: User, reason: str) -> None:
    holder = _begin(certificate, user)
    _require_in_force(certificate)
    own = certificate.holds.filter(cause=Cause.SUSPENSION, organisation=holder, lifted_at=None)
    if own.exists():
        raise ValidationError("You have suspended this certificate already.")
    standing.suspend(certificate, Cause.SUSPENSION, stated(reason), user, holder)


@transaction.atomic
def reinstate(certificate: Certificate, user: User, reason: str) -> None:
    """A certificate that has ended stays so, but its service may then earn another."""
    _begin(certificate, user)
    if not (holds := liftable(certificate, user)).exists():
        raise ValidationError(
            f"This certificate is {certificate.standing}, under no hold that you may lift."
        )
    standing.release(certificate, holds, stated(reason), user)


@transaction.atomic
def revoke(certificate: Certificate, user: User, reason: str) -> None:
    holder, reason = _begin(certificate, user), stated(reason)
    _require_in_force(certificate)
    certificate.holds.filter(organisation=holder, lifted_at=None).update(lifted_at=timezone.now())
    certificate.holds.create(cause=Cause.REVOCATION, organisation=holder, reason=reason)
    standing.end(certificate, Standing.REVOKED, reason, user)


def _in_charge(user: User) -> QuerySet[Certificate]:
    """Its certifier. Where it names none: the body, and the certifiers that the body accepts."""
    own = organisations_of(user)
    certifiers = [each for each in own if each.is_certifier]
    bodies = [each for each in own if each.is_body]
    versions = Version.objects.filter(
        Q(standard__body__in=bodies) | Q(standard__certifiers__in=certifiers)
    )
    return Certificate.objects.filter(
        Q(certifier__in=certifiers) | Q(certifier=None, version__in=versions)
    )


def _begin(certificate: Certificate, user: User) -> Organisation | None:
    """Takes the lock, and gives the organisation that acts: none for the operator as such."""
    locked(certificate.service)
    certificate.refresh_from_db()
    if not overseen_by(user).filter(id=certificate.id).exists():
        raise PermissionDenied("You do not oversee this certificate.")
    return user.organisation if _in_charge(user).filter(id=certificate.id).exists() else None


def _require_in_force(certificate: Certificate) -> None:
    if certificate.standing not in IN_FORCE:
        raise ValidationError(f"This certificate is {certificate.standing} already.")
