"""Tries a specification's tests on its own mock, which shows where they contradict each other."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from certification.jobs import queue
from certification.jobs.conduct import MOST_SECONDS, Kind, Messages, Sitting, register
from certification.mocks import job
from certification.mocks.models import Trial
from certification.runs.models import Verdict
from portal.sandbox.jobs import stream
from registry.specifications.models import Specification


def trials_of(specification: Specification) -> QuerySet[Trial]:
    return specification.trials.order_by("profile")


@transaction.atomic
def request_trial(specification: Specification, profile: str) -> Trial:
    """It is seeded and the files never change, so only one that settled nothing is made again."""
    if profile not in ("", *(each["name"] for each in specification.summary["profiles"])):
        raise ValidationError({"profile": f"The specification has no profile '{profile}'."})
    Specification.objects.select_for_update().only("id").get(id=specification.id)
    alike = specification.trials.filter(profile=profile)
    alike.filter(~Q(failure="") | Q(result__verdict=Verdict.INCONCLUSIVE)).delete()
    return alike.first() or queue.enqueue(
        Trial(specification=specification, profile=profile, organisation=specification.owner)
    )


def _begin(sitting: Sitting) -> Messages:
    trial = sitting.job
    return stream(job.trial, trial.specification.contents(), trial.profile, seconds=MOST_SECONDS)


register(Trial, Kind(_begin))
