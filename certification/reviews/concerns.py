"""What sets an application that needs a certifier's thought apart from a routine one."""

from collections.abc import Iterator

from django.db.models import QuerySet

from certification.certificates.standing import holds_on
from certification.reviews.dossier import Dossier, named, not_run
from certification.reviews.models import Attempt, Stage
from certification.runs.models import Verdict
from registry.descriptions.wording import count


def concerns(dossier: Dossier, attempts: QuerySet[Attempt]) -> str:
    """In a few words. There are none only if it passed every attempt, with nothing amiss."""
    found = "; ".join([*_of_evidence(dossier), *_of_history(dossier, attempts)])
    return found or ("" if dossier.review.verdict == Verdict.PASSED else "a run did not pass")


def _of_evidence(dossier: Dossier) -> Iterator[str]:
    if any(part.defect for part in dossier.parts) or not_run(dossier.review).exists():
        yield "has to be run again"
    for outcome in ("failed", "untested"):
        if points := [each for each in dossier.blocking if each.outcome == outcome]:
            yield f"{named(points)} {outcome}"
    if waived := sum(bool(point.waiver) for part in dossier.parts for point in part.points):
        yield count(waived, "waiver")


def _of_history(dossier: Dossier, attempts: QuerySet[Attempt]) -> Iterator[str]:
    review = dossier.review
    earlier = attempts.exclude(review=review, is_current=True)
    if unpassed := earlier.exclude(run__verdict=Verdict.PASSED).count():
        yield f"{count(unpassed, 'earlier attempt')} did not pass"
    if earlier.filter(review__stage=Stage.REJECTED).exists():
        yield "rejected before"
    for cause in sorted(set(holds_on(review.service).values_list("cause", flat=True))):
        yield f"under a {cause}"
    if messages := review.messages.count():
        yield count(messages, "message")
