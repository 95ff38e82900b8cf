"""Contracts and their checks, for tests that use the portal's database."""

from datetime import timedelta

import pytest
from django.utils import timezone

from certification.contracts import agreeing, consent, drafting, scheduler
from certification.contracts.models import Monitor
from certification.facets.models import StoredSuite
from certification.runs.conduct import conduct
from certification.runs.models import OPEN, Run
from certification.runs.recording import finish
from registry.services.models import Status
from tests.actors.providers import provider, reading, submitted

EUROPE = """
suite: Checkout
cases:
  - case: a European address is in the EU
    steps:
      - call: locate
        inputs: {address: 79.20.1.1}
        expect: [result.country = 'EU']
"""


def offered(owner, endpoint, policy="open", **details):
    """A listed locator with one shared suite."""
    service = submitted(owner, endpoint, reading("locator"), public_files=True, **details)
    service.runs.all().delete()
    service.status = Status.LISTED
    service.save()
    StoredSuite.objects.create(
        service=service, owner=owner.organisation, name="Checkout", text=EUROPE, is_shared=True
    )
    consent.set_offer(service, owner, policy, False, 10)
    return service


@pytest.fixture
def locator(owner, examples):
    return offered(owner, examples.endpoint("locator"))


@pytest.fixture
def shop(db):
    return provider("Shop")


def drafted(service, user, **terms):
    terms["suites"] = terms.get("suites") or [str(service.suites.first().id)]
    return drafting.draft(service, user, drafting.Terms(**{"interval": 300} | terms))


def proposed(service, user, response_time="", **terms):
    contract = drafted(service, user, **terms)
    if response_time:
        drafting.add_objective(contract, user, "response_time", response_time)
    agreeing.propose(contract, user)
    contract.refresh_from_db()
    return contract


def due_runs():
    """Makes every monitor due, and gives the runs that are open after a pass."""
    running = Monitor.objects.exclude(due_at=None)
    running.update(due_at=timezone.now() - timedelta(seconds=1))
    scheduler.run_pass()
    return list(Run.objects.filter(OPEN))


def checked(times=1):
    for _ in range(times):
        for run in due_runs():
            conduct(run.id)


def report_of(**bad):
    """As a check's job reports it. Each argument is a kind of breach, with its reason."""
    signs = {kind: "bad" if kind in bad else "good" for kind in ("behaviour", "slowness", "outage")}
    return {
        "verdict": "failed" if bad else "passed",
        "summary": "Checked.",
        "signs": signs,
        "reasons": bad,
        "failures": [],
        "standings": {},
        "usage": {"checks": 1, "outages": int("outage" in bad)},
    }


def reported(times=1, **bad):
    """Checks that call no service."""
    for _ in range(times):
        for run in due_runs():
            finish(run, report_of(**bad))
