"""The purposes of run that facets add, and what a changed service means for them."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models.signals import post_save
from django.dispatch import receiver

from certification.facets import matrix, recordings, serving
from certification.runs import purposes
from certification.runs.models import Run, Verdict
from certification.runs.recording import finished
from registry.services import signals
from registry.services.models import Service

purposes.register(recordings.PURPOSE, recordings.Taping())
purposes.register(matrix.PURPOSE, matrix.Comparing())


@receiver(signals.amended)
def close_proxies(service: Service, **_: object) -> None:
    """Their suites would mix two services' answers, and their clients' secrets must not move."""
    for recording in service.recordings.exclude(listens_until=None):
        recordings.close(recording, "Stopped, because the service was changed meanwhile.")


@receiver(finished)
def fill_matrix(run: Run, **_: object) -> None:
    """An audition with a verdict shows that the new release is there to be compared."""
    if run.verdict in (Verdict.PASSED, Verdict.FAILED):
        with suppress(ValidationError):
            matrix.compare_new_release(run.service)


@receiver(post_save, sender=Service)
def follow_listing(instance: Service, created: bool, **_: object) -> None:
    if not created and serving.shares_anything(instance):
        serving.advertise(instance)
