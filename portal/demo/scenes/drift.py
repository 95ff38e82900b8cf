"""A subscriber has a contract with the locator, which changes its answers, slows, and is mended."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from certification.contracts import agreeing, consent, drafting
from certification.contracts.models import Contract, Offer, Outcome, Stage
from certification.contracts.schedules import SHORTEST
from certification.facets import keeping, recordings
from portal.accounts.models import User
from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.examples.host import ExampleHost
from portal.demo.seeding import ROLES, Cast, details_of, files_of, reading_of
from registry.services.models import Service, Status
from registry.services.submission import amend, request_audition, submit

SLUG, FIRST, MENDED, DRIFTED = "locator", "1.0", "1.1", "1.3"
SUITE = Path(__file__).with_name("checkout.suite.yaml")
NAME = "Countries at checkout"
CALM_CHECKS = 3
PAUSE = timedelta(seconds=15)  # for which each alert stands before the next thing happens
DELAY = 0.3


def stage(cast: Cast) -> None:
    reading = reading_of(*files_of(EXAMPLES[SLUG]))
    details = replace(details_of(SLUG), release=FIRST)
    service = submit(cast.provider.organisation, details, reading, cast.provider)
    consent.set_offer(service, cast.provider, Offer.Policy.OPEN, False, SHORTEST)
    keeping.add(service, cast.subscriber, text=SUITE.read_text())


def advance(host: ExampleHost) -> None:
    """Plays both parties. The database says how far the story is, so a restart loses nothing."""
    own = Service.objects.filter(provider__members__email=ROLES["provider"].email)
    service = own.filter(suites__name="Checkout", name=EXAMPLES[SLUG].title, release=FIRST).first()
    if not service or service.status != Status.LISTED:
        return
    contract = service.contracts.filter(name=NAME).exclude(stage=Stage.DRAFT).last()
    if not contract:
        _agree(service)
        return
    seen = service.alerts.filter(subject=contract.id, created_at__lt=timezone.now() - PAUSE)
    kinds = set(seen.values_list("kind", flat=True))
    if "slowness" in kinds or contract.stage != Stage.ACTIVE:
        _mend(service, host)
    elif _has_been_calm(contract):
        host.release_locator(DRIFTED)
        host.slow_down(SLUG, DELAY if "behaviour" in kinds else 0)


def _agree(service: Service) -> None:
    subscriber = User.objects.get(email=ROLES["subscriber"].email)
    suite = service.suites.filter(name="Checkout").earliest("created_at")
    terms = drafting.Terms(name=NAME, suites=[str(suite.id)], interval=SHORTEST)
    contract = drafting.draft(service, subscriber, terms)
    drafting.add_objective(contract, subscriber, "response_time", "150 ms")
    drafting.add_objective(contract, subscriber, "availability", "99.5%", window="30 d")
    agreeing.propose(contract, subscriber)
    recordings.record(service, User.objects.get(email=ROLES["provider"].email), extent="written")


def _has_been_calm(contract: Contract) -> bool:
    return contract.monitor.checks.filter(outcome=Outcome.PASSED).count() >= CALM_CHECKS


def _mend(service: Service, host: ExampleHost) -> None:
    host.release_locator(MENDED)
    host.slow_down(SLUG, 0)
    request_audition(amend(service, replace(details_of(SLUG), release=MENDED)))
