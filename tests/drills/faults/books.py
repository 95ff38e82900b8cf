"""Sets a portal up and reads its database. Each function is called with the portal's settings."""

import hashlib
import zlib
from contextlib import suppress

from django.db import close_old_connections
from django.db.models import Count
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from certification.alerts import destinations
from certification.alerts.models import Alert, Destination
from certification.certificates.models import Certificate
from certification.certificates.signing import key_set
from certification.contracts import consent, drafting
from certification.contracts.models import Check
from certification.jobs.models import Job
from certification.mocks.measuring import request_measurement
from certification.runs.models import AUDITION, OPEN, Run
from portal.accounts.models import User
from portal.accounts.tokens import issue_token
from registry.services.models import Service
from registry.services.proxies import address_of
from tests.actors.contractors import proposed
from tests.actors.providers import provider

SUBSCRIBER = "Shop"


def afresh(function, *arguments):
    """The database may have been restarted since the last call."""
    try:
        return function(*arguments)
    finally:
        close_old_connections()


def tokens(count):
    return [issue_token(provider(f"Provider{each}"), "Drill") for each in range(count)]


def add_hook(url):
    destinations.add(provider(SUBSCRIBER), "webhook", url)


def subscribe(code, names):
    shop = User.objects.get(organisations__name=SUBSCRIBER)
    destinations.confirm(Destination.objects.get(), shop, code)
    for service in Service.objects.filter(name__in=names):
        consent.set_offer(service, service.provider.members.get(), "open", False, 10)
        proposed(service, shop, interval=10, suites=[drafting.OWN_SUITES])


def proxy_address(name, dependency):
    return address_of(*(Service.objects.get(name=each).id for each in (name, dependency)))


def start_job(name):
    request_measurement(Service.objects.get(name=name).specification)


def jobs():
    return list(Job.objects.values("state", "interruptions", "failure"))


def running():
    """How often each has been interrupted so far."""
    runs = Run.objects.filter(state="running")
    return {str(key): count for key, count in runs.values_list("id", "interruptions")}


def open_runs():
    return list(Run.objects.filter(OPEN).values_list("service__name", "state", "waits_for"))


def verdicts():
    runs = Run.objects.exclude(OPEN).values_list("id", "verdict", "finished_at")
    return {str(key): (verdict, at) for key, verdict, at in runs}


def is_idle():
    return not (Run.objects.filter(OPEN, AUDITION).exists() or Job.objects.filter(OPEN).exists())


def read():
    keys = KeySet.import_key_set(key_set())
    runs = Run.objects.select_related("service").annotate(
        stored=Count("coverage"), distinct=Count("coverage__number", distinct=True)
    )
    certificates = Certificate.objects.select_related("evidence", "service")
    return {
        "runs": {str(each.id): _run(each) for each in runs},
        "certificates": [_certificate(each, keys) for each in certificates],
        "listings": dict(Service.objects.values_list("name", "status")),
        "alerts": list(Alert.objects.values_list("service__name", flat=True)),
        "breaches": list(
            Check.objects.filter(outcome="failed").values_list("monitor__service__name", flat=True)
        ),
        "jobs": jobs(),
    }


def _run(run):
    return {
        "service": run.service.name,
        "is_audition": run.purpose == "audition",
        "ending": (run.verdict, run.finished_at),
        "summary": run.summary,
        "interruptions": run.interruptions,
        "is_stored_twice": run.stored != run.distinct,
    }


def _certificate(certificate, keys):
    is_sound = False
    with suppress(JoseError):
        claims = jwt.decode(certificate.jws, keys).claims
        digest = hashlib.sha256(zlib.decompress(certificate.evidence.compressed)).hexdigest()
        is_sound = (claims["sub"], claims["evidence_sha256"]) == (
            str(certificate.service_id),
            digest,
        )
    return {
        "run": str(certificate.run_id),
        "service": certificate.service.name,
        "status": certificate.status,
        "is_sound": is_sound,
    }
