"""Tells a review's parties what has happened to it."""

from django.conf import settings

from certification.reviews.models import Review
from portal.accounts import audit
from portal.accounts.mail import notify
from portal.accounts.models import Organisation, User
from portal.live import announce


def record(review: Review, user: User | None, event: str, text: str) -> None:
    audit.record(user, f"review.{event}", review, f"{review}: {text}", _parties(review))
    refresh_pages(review)


def refresh_pages(review: Review) -> None:
    parties = (each.id for each in _parties(review))
    announce(review.id, review.service_id, review.version_id, *parties)


def mail(review: Review, to: Organisation | None, headline: str, text: str) -> None:
    if to:
        address = f"{settings.PORTAL_URL}{review.get_absolute_url()}"
        notify(to, f"{headline}: {review}", f"{text}\n\n{address}")


def _parties(review: Review) -> list[Organisation]:
    return [review.service.provider, *review.readers.all()]
