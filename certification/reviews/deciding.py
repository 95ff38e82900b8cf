"""What a certifier does with a review, and the provider's answers."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.certificates import standing
from certification.certificates.grounds import Grounds
from certification.certificates.models import Certificate, Hold, Standing
from certification.certificates.oversight import stated
from certification.reviews import applying, news
from certification.reviews.access import CHANGED_MEANWHILE, is_provider, opened, taken_up
from certification.reviews.dossier import Dossier
from certification.reviews.models import Review, Stage
from portal.accounts.models import User
from registry.services.control import clearance
from registry.services.listing import set_status
from registry.services.models import Status

LONGEST_MESSAGE, MOST_MESSAGES = 5000, 200
# What a run copies of its service's claim.
CLAIM = ("release", "endpoint", "specification_id", "version_id", "profile", "binding")


@transaction.atomic
def approve(review: Review, user: User, revision: int) -> Certificate:
    review = taken_up(review, user, revision)
    dossier = Dossier(review)
    if obstacles := dossier.obstacles():
        raise ValidationError(obstacles)
    if any(getattr(dossier.run, name) != getattr(review.service, name) for name in CLAIM):
        raise ValidationError("The service has changed since this run. Run again.")
    review.certificate = certificate = standing.award(_grounds(dossier, user))
    # One that is still suspended is another service's, at the same endpoint.
    for hold in standing.holds_on(review.service).exclude(certificate__status=Standing.SUSPENDED):
        lifted = Hold.objects.filter(id=hold.id)
        standing.release(hold.certificate, lifted, "A new application was approved.", user)
    applying.settle(review, Stage.APPROVED, "", user)
    return certificate


def approve_routine(review: Review, user: User, revision: int) -> Certificate:
    """For one whose page nobody has read. A hold or a message may have come since it was listed."""
    with transaction.atomic():
        applying.take_stock(review := taken_up(review, user, revision), is_revised=False)
        if review.stage == Stage.READY and not review.concerns:
            return approve(review, user, revision)
    raise ValidationError(f"It is no longer routine: {review.concerns or 'a run is under way'}.")


@transaction.atomic
def reject(review: Review, user: User, revision: int, reason: str) -> None:
    """A certificate that the service holds already is left as it is."""
    review, reason = taken_up(review, user, revision), stated(reason)
    applying.settle(review, Stage.REJECTED, reason, user)
    if not standing.in_force(review.service):
        set_status(review.service, Status.DENIED)
    news.mail(review, review.service.provider, "Application rejected", reason)


@transaction.atomic
def waive(review: Review, user: User, points: Collection[str], reason: str) -> None:
    review, reason = taken_up(review, user), stated(reason)
    parts = Dossier(review).parts
    chosen = [(part, p) for part in parts for p in part.points if p.id in points and p.blocks]
    if not chosen or len(chosen) != len(set(points)):
        message = f"Only a must that failed or was not tested can be waived. {CHANGED_MEANWHILE}"
        raise ValidationError(message)
    for part, point in chosen:
        part.attempt.waivers.create(point=point.id, reason=reason, author=user.email)
        news.record(review, user, "waived", f"Waived in {part.attempt}: {point}. {reason}")
    applying.take_stock(review)


@transaction.atomic
def withdraw_waiver(review: Review, user: User, point_id: str) -> None:
    review = taken_up(review, user)
    points = (point for part in Dossier(review).parts for point in part.points)
    point = next((each for each in points if each.id == point_id), None)
    if not (point and point.waiver):
        raise ValidationError("This point is not waived.")
    point.waiver.delete()
    news.record(review, user, "unwaived", f"The waiver of {point} was withdrawn.")
    applying.take_stock(review)


def run_again(review: Review, user: User) -> None:
    """With new seeds. Waivers lapse, since they were about the earlier runs."""
    clearance(review.service)
    with transaction.atomic():
        review = idle(taken_up(review, user))
        applying.start_round(review, user)
        news.record(review, user, "rerun", "The certifier ran the audition again.")


@transaction.atomic
def write(review: Review, user: User, text: str) -> None:
    """A certifier's question, or the provider's answer."""
    is_question = not is_provider(user, review)
    review = taken_up(review, user) if is_question else opened(review)
    if not 0 < len(text := text.strip()) <= LONGEST_MESSAGE:
        raise ValidationError({"text": f"Write up to {LONGEST_MESSAGE:,} characters."})
    if review.messages.count() >= MOST_MESSAGES:
        raise ValidationError(f"A review holds at most {MOST_MESSAGES} messages.")
    review.messages.create(
        organisation=user.organisation, author=user.email, is_question=is_question, text=text
    )
    applying.take_stock(review, is_revised=False)
    word = "question" if is_question else "answer"
    news.record(review, user, word, text)
    to = review.service.provider if is_question else review.certifier
    news.mail(review, to, f"{word.capitalize()} from {user.organisation}", text)


def idle(review: Review) -> Review:
    if review.stage == Stage.TESTING:
        raise ValidationError("A run is under way. Wait for it to end.")
    return review


def _grounds(dossier: Dossier, user: User) -> Grounds:
    review = dossier.review
    return Grounds(
        dossier.run,
        review.certifier,
        user,
        dossier.waivers(),
        dossier.additions,
        [each.run for each in applying.attempts_before(review).select_related("run")],
    )
