"""From a provider's application, through its runs, to the certifier's queue.

The caller holds the service's lock.
"""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from certification.certificates.grounds import Grounds
from certification.certificates.models import Cause
from certification.certificates.standing import apply_verdict, holds_on
from certification.reviews import news
from certification.reviews.concerns import concerns
from certification.reviews.dossier import Dossier, not_run
from certification.reviews.models import OPEN, Attempt, Material, Review, Stage
from certification.runs.models import Purpose, Run, State, Verdict
from certification.runs.queue import enqueue
from certification.runs.recording import abandon
from portal.accounts.models import Organisation, User
from portal.storage.queries import any_of
from registry.services.claims import eligible_certifiers
from registry.services.models import Service

WORST_FIRST = (Verdict.ERROR, Verdict.FAILED, Verdict.INCONCLUSIVE, Verdict.PASSED)


def open_review(service: Service) -> Review | None:
    return service.reviews.filter(stage__in=OPEN).first()


def apply(service: Service, user: User | None, certifier: Organisation | None) -> Review:
    """Asking the same certifier again adds an attempt to the open review."""
    review = open_review(service)
    certifier = _certifier(service, certifier or (review.certifier if review else None))
    if review and review.certifier != certifier:
        close(review, f"The provider applied to {certifier} instead.", user)
        review = None
    if not (review and review.stage == Stage.TESTING):
        review = review or _opened(service, certifier)
        start_round(review, user)
        news.record(review, user, "applied", "The provider asked for certification.")
    return review


def attempts_before(review: Review) -> QuerySet[Attempt]:
    """Its own and all earlier ones, under any certifier and any name for the same endpoint."""
    service = review.service
    twin = Q(
        review__service__provider=service.provider_id,
        review__version__standard=review.version.standard_id,
        run__endpoint__in=review.attempts.values("run__endpoint"),
    )
    attempts = Attempt.objects.filter(any_of(Attempt, Q(review__service=service), twin))
    return attempts.filter(review__created_at__lte=review.created_at)


def start_round(review: Review, user: User | None) -> None:
    """The body's specification first. Each of the certifier's materials follows in its turn."""
    review.attempts.update(is_current=False)
    start(review, user, None)
    shared = Run.readers.through
    shared.objects.bulk_create(
        (
            shared(run_id=run_id, organisation_id=reader.id)
            for reader in review.readers.all()
            for run_id in attempts_before(review).values_list("run", flat=True)
        ),
        ignore_conflicts=True,
    )


def start(review: Review, user: User | None, material: Material | None) -> None:
    additions = material.pairs() if material else ()
    run = enqueue(review.service, Purpose.CERTIFICATION, user, additions=additions)
    run.readers.add(*review.readers.all())
    review.attempts.create(run=run, material=material)
    take_stock(review)


def follow(attempt: Attempt) -> None:
    """Its run has finished."""
    review = attempt.review
    if not review.is_open:
        return
    if review.is_automatic and not holds_on(review.service).exists():
        _conclude(review, attempt.run)
        return
    review.is_automatic = False
    if not review.certifier:
        close(review, "The service's certificate was suspended or revoked meanwhile.")
        return
    was_stopped = not attempt.run.basis  # it has no report, and whoever stopped it wants no more
    if not was_stopped and (waiting := not_run(review).first()):
        # If the run is refused, the review shows what is missing and cannot be approved.
        with suppress(ValidationError), transaction.atomic():
            start(review, attempt.run.user, waiting)
    take_stock(review)
    if review.stage == Stage.READY and not was_stopped:
        text = f"The audition has ended: {review.verdict}."
        news.mail(review, review.certifier, "Ready for review", text)


def take_stock(review: Review, is_revised: bool = True) -> None:
    verdicts = set(review.attempts.filter(is_current=True).values_list("run__verdict", flat=True))
    last = review.messages.last()
    if "" in verdicts:
        review.stage, review.verdict = Stage.TESTING, ""
    else:
        review.stage = Stage.ASKED if last and last.is_question else Stage.READY
        review.verdict = next(each for each in WORST_FIRST if each in verdicts)
        review.concerns = concerns(Dossier(review), attempts_before(review))
    review.revision += is_revised
    review.save()
    news.refresh_pages(review)


def close(review: Review, reason: str, user: User | None = None) -> None:
    settle(review, Stage.CLOSED, reason, user)


def settle(review: Review, stage: Stage, reason: str, user: User | None) -> None:
    review.stage, review.reason, review.decided_at = stage, reason, timezone.now()
    review.decided_by = user.email if user and stage != Stage.CLOSED else ""
    review.save()
    for run in Run.objects.filter(attempt__review=review).exclude(state=State.FINISHED):
        abandon(run, Verdict.INCONCLUSIVE, f"Stopped, because the application was {stage}.")
    news.record(review, user, stage, f"The application was {stage}. {reason}".strip())


def _opened(service: Service, certifier: Organisation | None) -> Review:
    version = service.version
    assert version, "only a claim of a body's specification is applied for"
    is_automatic = not (version.standard.needs_review or holds_on(service).exists())
    review = service.reviews.create(version=version, certifier=certifier, is_automatic=is_automatic)
    review.readers.set([certifier] if certifier else eligible_certifiers(service))
    return review


def _certifier(service: Service, named: Organisation | None) -> Organisation | None:
    """After a person's suspension or revocation, only a review leads to a new certificate."""
    eligible = list(eligible_certifiers(service))
    named = named if named in eligible else eligible[0] if len(eligible) == 1 else None
    for hold in holds_on(service):
        holder = hold.organisation if hold.organisation in eligible else None
        named = named or holder
        if not named or (hold.cause == Cause.SUSPENSION and named != holder):
            remedy = "Apply to them" if holder else "Ask them to lift it"
            message = f"This service is under a {hold.cause} by {hold.holder}. {remedy}."
            raise ValidationError(message)
    return named


def _conclude(review: Review, run: Run) -> None:
    runs = [each.run for each in attempts_before(review).select_related("run")]
    review.verdict = run.verdict
    review.certificate = apply_verdict(Grounds(run, review.certifier, attempts=runs))
    if review.certificate:
        settle(review, Stage.APPROVED, "A pass earns the certificate without a review.", None)
    else:
        close(review, f"Its run did not pass. {run.summary}")
