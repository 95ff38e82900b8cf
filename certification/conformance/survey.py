"""What a body learns of those who asked to be certified against a version.

That is each attempt's verdict by requirement, and nothing more: no endpoint, message or exchange.
Practice is private, and a run with a certifier's own tests did not test the body's version alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Subquery

from certification.certificates.models import Certificate
from certification.certificates.requirements import outcomes
from certification.runs.models import Addition, Purpose, Run, Verdict
from portal.sandbox.plain import Plain
from portal.storage.queries import remembered
from registry.standards.models import Version

BATCH = 200
OUTSIDE = "outside"  # of the profile that was claimed


@dataclass(frozen=True)
class Implementer:
    """One service, as its latest attempt showed it. `outcomes` are by requirement."""

    provider: str
    service: str
    release: str
    profile: str
    attempts: int
    verdict: str
    finished_at: datetime | None
    certificate: UUID | None
    standing: str
    outcomes: dict[str, str]


def latest_attempts(version: Version) -> QuerySet[Run]:
    own = _attempts(version).filter(service=OuterRef("service"))
    tally = own.order_by().values("service").annotate(total=Count("id")).values("total")
    runs = _attempts(version).filter(~Exists(own.filter(number__gt=OuterRef("number"))))
    runs = runs.annotate(attempts=Subquery(tally)).select_related("service__provider")
    return runs.defer("doubts", "timings").order_by(
        "service__provider__name", "service__name", "id"
    )


def implementers(version: Version, attempts: Iterable[Run]) -> list[Implementer]:
    """For some of the `latest_attempts`."""
    runs, specification = list(attempts), version.specification
    found = outcomes(runs)
    issued = Certificate.objects.filter(version=version, service__in=[r.service_id for r in runs])
    latest = {e.service_id: e for e in issued.defer("jws").order_by("created_at")}
    scopes = {
        profile: {each["id"] for each in specification.requirements(profile)}
        for profile in {"", *(run.profile for run in runs)}
    }
    names = [each["id"] for each in specification.requirements()]
    rows = []
    for run in runs:
        certificate = latest.get(run.service_id)
        results = dict.fromkeys(scopes[run.profile], "untested") | found.get(run.id, {})
        if certificate and certificate.run_id == run.id:
            # The certifier's own tests may have met what the body has no test for.
            results |= dict.fromkeys(certificate.claims["requirements"]["met"], "met")
            results |= dict.fromkeys(certificate.waived, "waived")
        rows.append(
            Implementer(
                provider=run.service.provider.name,
                service=run.service.name,
                release=run.release,
                profile=run.profile,
                attempts=vars(run)["attempts"],
                verdict=run.verdict,
                finished_at=run.finished_at,
                certificate=certificate.id if certificate else None,
                standing=certificate.standing if certificate else "",
                outcomes={n: results[n] if n in scopes[run.profile] else OUTSIDE for n in names},
            )
        )
    return rows


def failures(version: Version) -> list[Plain]:
    """The requirements that any service has failed, the most failed first.

    Services are counted, not attempts, so one provider's retries do not skew the ranking.
    They are counted again only once there is a new attempt.
    """
    news = _attempts(version).aggregate(count=Count("id"), last=Max("finished_at"))
    key = f"failures.{version.id}.{news['count']}.{news['last']}".replace(" ", "T")
    found: Any = remembered.get_or_set(key, lambda: _failures(version), None)
    return list(found)


def _failures(version: Version) -> list[Plain]:
    tested: defaultdict[str, set[UUID]] = defaultdict(set)
    failed: defaultdict[str, set[UUID]] = defaultdict(set)
    latest: dict[tuple[str, UUID], str] = {}
    for runs in batches(_attempts(version).only("service").order_by("created_at")):
        found = outcomes(runs)
        for run in runs:
            for name, outcome in found.get(run.id, {}).items():
                if outcome != "untested":
                    tested[name].add(run.service_id)
                    latest[name, run.service_id] = outcome
                if outcome == "failed":
                    failed[name].add(run.service_id)
    still = Counter(name for (name, _), outcome in latest.items() if outcome == "failed")
    rows = [
        {key: each[key] for key in ("id", "level", "text")}
        | {"failed": len(failed[name]), "tested": len(tested[name]), "still_failing": still[name]}
        for each in version.specification.requirements()
        if (name := each["id"]) in failed
    ]
    return sorted(rows, key=lambda each: (-each["failed"], -each["still_failing"]))


def batches(runs: QuerySet[Run]) -> Iterator[list[Run]]:
    rows = runs.iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        yield batch


def _attempts(version: Version) -> QuerySet[Run]:
    """An error is ours, and a run that was stopped or sent nothing shows nothing."""
    verdicts = (Verdict.PASSED, Verdict.FAILED, Verdict.INCONCLUSIVE)
    runs = Run.objects.filter(version=version, purpose=Purpose.CERTIFICATION, verdict__in=verdicts)
    return runs.filter(~Exists(Addition.objects.filter(run=OuterRef("id")))).exclude(basis="")
