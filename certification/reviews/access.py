"""Who sees a review, and who may act on it."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q, QuerySet

from certification.certificates.oversight import belongs_to_provider
from certification.reviews.models import Review, Stage
from portal.accounts.models import User, Viewer
from portal.accounts.organisations import acts_for, organisations_of
from portal.storage.queries import any_of
from registry.services.listing import locked

OWN_SERVICE = "You belong to the provider's organisation, so a colleague has to review this."
CHANGED_MEANWHILE = "The evidence or the waivers have changed since you looked. Look again first."
TABS = {
    "ready": [Stage.READY],
    "waiting": [Stage.TESTING, Stage.ASKED],
    "decided": [Stage.APPROVED, Stage.REJECTED, Stage.CLOSED],
}


def reviews_visible_to(viewer: Viewer) -> QuerySet[Review]:
    own = organisations_of(viewer)
    return _reviews().filter(any_of(Review, Q(service__provider__in=own), Q(readers__in=own)))


def queue_of(viewer: Viewer) -> QuerySet[Review]:
    read = Review.readers.through.objects.filter(organisation__in=organisations_of(viewer))
    return _reviews().filter(id__in=read.values("review"))


def to_decide_by(user: User, reviews: QuerySet[Review]) -> QuerySet[Review]:
    """Those for which the user has no `disqualification`."""
    own = user.organisation
    accepted = Q(certifier=own, certifier__is_certifier=True, version__standard__certifiers=own)
    return reviews.filter(accepted).exclude(service__provider__in=user.organisations.all())


def is_provider(user: User, review: Review) -> bool:
    return acts_for(user, review.service.provider_id)


def disqualification(user: User, review: Review) -> str:
    """Why the user may not act as its certifier, if so."""
    certifier, standard = review.certifier, review.version.standard
    if not (certifier and acts_for(user, certifier.id)):
        return "Only the certifier that the provider applied to can do this."
    if belongs_to_provider(user, review.service):
        return OWN_SERVICE
    if not (certifier.is_certifier and standard.certifiers.filter(id=certifier.id).exists()):
        return f"{certifier} is no longer an accepted certifier of {standard}."
    return ""


def require_reviewer(user: User, review: Review) -> Review:
    if reason := disqualification(user, review):
        raise PermissionDenied(reason)
    return review


def opened(review: Review) -> Review:
    """As it is now, under its service's lock. Of two who decide at once, the second stops here."""
    locked(review.service)
    review = _reviews().get(id=review.id)
    if not review.is_open:
        by = f" by {review.decided_by}" if review.decided_by else ""
        raise ValidationError(f"This application has been {review.stage}{by} already.")
    return review


def taken_up(review: Review, user: User, revision: int | None = None) -> Review:
    """For its certifier. A `revision` is the one that they saw."""
    review = require_reviewer(user, opened(review))
    if review.is_automatic:
        raise ValidationError("This application needs no review: a pass earns the certificate.")
    if revision is not None and revision != review.revision:
        raise ValidationError(CHANGED_MEANWHILE)
    return review


def _reviews() -> QuerySet[Review]:
    return Review.objects.select_related("service__provider", "version__standard", "certifier")
