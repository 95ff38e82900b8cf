from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from certification.certificates.evidence import evidence_of
from certification.certificates.verifying import check_evidence
from certification.custody.retention import forget_old
from certification.runs.models import Run
from certification.runs.recording import finish
from registry.services.submission import request_audition
from tests.actors.providers import submitted

LONG_AGO = timezone.now() - timedelta(days=3000)


@pytest.fixture
def service(owner):
    """With five old runs, of which the second and the third earned certificates."""
    service = submitted(owner, "http://127.0.0.1:1/postage")
    for verdict in ("failed", "passed", "passed", "inconclusive", "inconclusive"):
        request_audition(service)
        finish(service.runs.latest("number"), {"verdict": verdict, "basis": "suite"})
    Run.objects.update(finished_at=LONG_AGO)
    return service


def numbers():
    return sorted(Run.objects.values_list("number", flat=True))


def test_by_default_only_expired_sessions_go(service):
    Session.objects.create(session_key="old", expire_date=LONG_AGO)
    forget_old()
    assert (numbers(), Session.objects.count()) == ([1, 2, 3, 4, 5], 0)


def test_old_runs_go_but_for_evidence_and_the_latest(service, settings, monkeypatch):
    monkeypatch.setattr("portal.storage.batches.BATCH", 1)
    settings.RETENTION_DAYS = 3001
    forget_old()
    assert numbers() == [1, 2, 3, 4, 5]

    settings.RETENTION_DAYS = 30
    forget_old()

    assert numbers() == [2, 3, 5]
    for certificate in service.certificates.all():
        check_evidence(certificate.claims, evidence_of(certificate))
    request_audition(service)
    assert numbers() == [2, 3, 5, 6]
