"""Where each candidate stands now, and the look-up of the best that is up.

Nothing here is stored but the last probe, so the list follows alerts and certificates at once.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from certification.alerts.models import Alert
from certification.certificates.models import Certificate
from certification.contracts import consent
from certification.contracts.models import Contract, Maintenance
from certification.contracts.retesting import ABSENT
from certification.limits.permits import Limited, permit
from certification.runs.models import Verdict
from certification.selections.models import Candidate, Search
from certification.selections.testing import topics_of
from portal.accounts.models import Organisation
from portal.live import announce
from portal.network.messages import Request
from registry.services.addresses import without_query
from registry.services.control import clearance
from registry.services.models import Service, Status

PROBE_SECONDS = 3
PROBE_LASTS = 2
OWN_TLS = {"client_certificate", "ca"}
SILENT = "It did not answer at the last look-up."
CHANGED = "The service or the search has changed since. Search again."
NONE_UP = "No suitable service is up now."
STATES = {
    "suitable": "Suitable",
    "matched": "Matches by interface",
    "down": "Down",
    "testing": "Being tested",
    "untested": "Not tested",
    "unverified": "Not verified",
    "outdated": "Outdated",
    "unsuitable": "Fell out",
}


@dataclass(frozen=True)
class Standing:
    """`trouble` says why a service that passed is not offered now."""

    candidate: Candidate
    state: str
    trouble: str = ""

    @property
    def label(self) -> str:
        return STATES[self.state]

    @property
    def has_stopped(self) -> bool:
        """At one of the steps."""
        return self.state in ("unsuitable", "unverified")

    @property
    def reason(self) -> str:
        return self.trouble or self.candidate.obstacle or self.candidate.reason


def standings(organisation: Organisation, candidates: Iterable[Candidate]) -> list[Standing]:
    """In the order of `STATES`. Among the suitable, the one that answers fastest comes first."""
    candidates = list(candidates)
    troubles = _troubles(organisation, [each.service_id for each in candidates])
    found = [_standing(each, troubles.get(each.service_id, "")) for each in candidates]
    order = list(STATES)
    return sorted(found, key=lambda e: (order.index(e.state), _merit(e.candidate)))


def standings_in(search: Search) -> list[Standing]:
    return standings(
        search.organisation, search.candidates.select_related("service__provider", "run")
    )


def best(search: Search) -> Candidate | None:
    """Probes the suitable ones in turn, since an alert takes two checks to open."""
    usable = [e for e in standings_in(search) if e.state == "suitable" or e.trouble == SILENT]
    for candidate in sorted((each.candidate for each in usable), key=_merit):
        is_silent = _is_silent(candidate)
        if is_silent != candidate.is_silent:
            search.candidates.filter(id=candidate.id).update(is_silent=is_silent)
            announce(*topics_of(candidate))
            candidate.is_silent = is_silent
        if not is_silent:
            return candidate
    return None


def _merit(candidate: Candidate) -> tuple[float, float]:
    return candidate.seconds if candidate.verdict == Verdict.PASSED else 0, -candidate.score


def _standing(candidate: Candidate, trouble: str) -> Standing:
    service = candidate.service
    is_current = not candidate.is_outdated
    if service.status != Status.LISTED:
        trouble = f"It is {service.status}, and so not in the directory."
    if is_current and candidate.verdict == Verdict.PASSED:
        if trouble := trouble or SILENT * candidate.is_silent:
            return Standing(candidate, "down", trouble)
        return Standing(candidate, "suitable" if candidate.calls else "matched")
    if candidate.open_run:
        return Standing(candidate, "testing")
    if not is_current:
        return Standing(candidate, "outdated", trouble or CHANGED)
    states = {"": "untested", "failed": "unsuitable"}
    return Standing(candidate, states.get(candidate.verdict, "unverified"))


def _troubles(organisation: Organisation, services: list[UUID]) -> dict[UUID, str]:
    """Alerts of others' contracts are private, and rest on suites that nobody here has chosen."""
    contracts = Contract.objects.filter(subscriber=organisation).values("id")
    certificates = Certificate.objects.filter(service__in=services).values("id")
    alerts = Alert.objects.filter(
        Q(subject__in=contracts) | Q(subject__in=certificates),
        service__in=services,
        resolved_at=None,
    )
    now = timezone.now()
    windows = Maintenance.objects.filter(service__in=services, starts_at__lte=now, ends_at__gt=now)
    return {each.service_id: "Its provider is maintaining it." for each in windows} | {
        each.service_id: f"An alert is open: {each.get_kind_display().lower()}."
        for each in alerts.only("service", "kind")
    }


def _is_silent(candidate: Candidate) -> bool:
    """A service that cannot be probed is taken to be up, for as long as no alert says otherwise."""
    service, organisation = candidate.service, candidate.search.organisation
    # Without its certificate a probe would fail at the handshake, which says nothing.
    if OWN_TLS & {*service.credentials, *candidate.supplies["credentials"]}:
        return False
    if not consent.may_test(service, organisation):
        return False
    key = f"silent:{service.id}"
    if (is_silent := cache.get(key)) is None:
        is_silent = candidate.is_silent
        with suppress(ValidationError, Limited):
            is_silent = _probe(service, organisation) in ABSENT
            cache.set(key, is_silent, PROBE_LASTS)
    return bool(is_silent)


def _probe(service: Service, organisation: Organisation) -> int:
    consent.renew_proof(service, service.live)
    policy = clearance(consent.at(service, service.live))
    address = without_query(service.live)
    with permit(address, organisation, service=service, patience=1) as permitted:
        return permitted.fetch(Request("HEAD", address), policy, PROBE_SECONDS).status
