"""What the announcements of the registry and of the limits mean for runs."""

from django.dispatch import receiver

from certification.limits import setting
from certification.runs import waiting
from certification.runs.models import Purpose, State, Verdict
from certification.runs.queue import enqueue
from certification.runs.recording import abandon
from portal.accounts.models import User
from registry.services import signals
from registry.services.models import Service


@receiver(signals.submitted)
def queue_audition(service: Service, user: User | None = None, **_: object) -> None:
    enqueue(service, Purpose.PRACTICE if service.version_id else Purpose.AUDITION, user)


@receiver(signals.amended)
def stop_open_run(service: Service, **_: object) -> None:
    """Its evidence would be about something else, and the provider may have withdrawn consent."""
    for run in service.runs.exclude(state=State.FINISHED).select_for_update():
        abandon(run, Verdict.INCONCLUSIVE, "Stopped, because the service was changed meanwhile.")
    setting.follow_endpoint(service)


@receiver(setting.changed)
def wake_waiting_runs(**_: object) -> None:
    waiting.wake_all()
