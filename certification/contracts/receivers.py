"""The purposes of run that contracts add, and what a changed service means for them."""

from django.dispatch import receiver

from certification.contracts import history, interfaces, monitors, trials
from certification.contracts.checking import Checking
from certification.contracts.retesting import Retesting
from certification.runs import purposes
from registry.services import signals
from registry.services.models import Service

purposes.register(history.CHECK, Checking())
purposes.register(history.RETEST, Retesting())
purposes.register(trials.TRIAL, trials.Trying())
purposes.register(trials.BASELINE, trials.Trying())


@receiver(signals.amended)
def check_again(service: Service, claim: bool, **_: object) -> None:
    """Contracts go on across releases, though a certificate does not."""
    if claim:
        news = f"The provider changed the service. It is at release {service.release}."
        interfaces.check_all(service, news)
    else:
        monitors.hurry(service.monitors.filter(outcome="gap"))
