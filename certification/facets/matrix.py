"""How many cases fail, by the release on which a suite was acquired and the release now."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from certification.contracts import consent
from certification.engine.levels.matrix import cell_of
from certification.engine.results import CaseResult
from certification.facets.access import aim, comparisons_visible_to, parts_visible_to
from certification.facets.models import Comparison, StoredSuite
from certification.facets.reading import STORED
from certification.runs.models import Run
from certification.runs.purposes import Kind, Plan
from certification.runs.queue import enqueue, runs_asked_by
from portal.accounts.models import Organisation, User, Viewer
from portal.accounts.organisations import organisations_of
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.services.claims import in_use
from registry.services.models import Service

PURPOSE = "comparison"
MOST_RELEASES = 12
MOST_FAILURES = 100
MOST_DIFFERENCES = 20


@dataclass(frozen=True)
class Line:
    suite: StoredSuite
    cells: list[Comparison | None]


@dataclass(frozen=True)
class Matrix:
    releases: list[str]
    lines: list[Line]


def matrix_of(viewer: Viewer, service: Service) -> Matrix:
    """Of the provider's suites and the viewer's own. Its own cell hides the provider's."""
    owners = Q(owner=service.provider_id) | Q(owner__in=organisations_of(viewer))
    suites = list(
        parts_visible_to(viewer, StoredSuite).filter(owners, service=service).defer("text")
    )
    found = comparisons_visible_to(viewer).filter(suite__in=suites).defer("failures")
    ranked = sorted(found, key=lambda each: each.organisation_id != service.provider_id)
    cells = {(each.suite_id, each.release): each for each in ranked}
    firsts = service.runs.values("release").annotate(first=Min("created_at")).order_by("first")
    rank = {each["release"]: number for number, each in enumerate(firsts)}
    shown = {service.release, *(release for _, release in cells)}
    releases = sorted(shown, key=lambda each: rank.get(each, len(rank)))[-MOST_RELEASES:]
    suites.sort(key=lambda each: rank.get(each.release, len(rank)))
    return Matrix(releases, [Line(s, [cells.get((s.id, r)) for r in releases]) for s in suites])


def latest_runs(viewer: Viewer, service: Service) -> list[Run]:
    """The viewer's last comparison of each suite on this release."""
    runs = runs_asked_by(viewer).filter(service=service, purpose=PURPOSE, release=service.release)
    later = runs.filter(subject=OuterRef("subject"), number__gt=OuterRef("number"))
    return list(runs.filter(~Exists(later), subject__in=service.suites.values("id")))


def compare(
    service: Service,
    user: User,
    credentials: Mapping[str, Any] | None = None,
    params: Mapping[str, str] | None = None,
) -> list[Run]:
    """Runs the organisation's own suites, and those of the provider, on the present release."""
    organisation = user.organisation
    suites = service.suites.filter(
        Q(owner=organisation) | Q(owner=service.provider_id, is_shared=True)
    )
    if not suites.exists():
        raise ValidationError("There is no suite to run. Record or add one first.")
    aim(service, organisation)  # looks the name up, which must not happen under the lock
    return _enqueue(service, organisation, user, suites, credentials=credentials, params=params)


def compare_new_release(service: Service) -> None:
    """Runs those of the provider's suites that have yet to meet the present release."""
    met = Comparison.objects.filter(organisation=service.provider_id, release=service.release)
    suites = service.suites.filter(owner=service.provider_id).exclude(release=service.release)
    if unmet := suites.exclude(id__in=met.values("suite")):
        _enqueue(service, service.provider, None, unmet, scheduled=True)


@transaction.atomic
def _enqueue(
    service: Service,
    organisation: Organisation,
    user: User | None,
    suites: QuerySet[StoredSuite],
    **fields: Any,
) -> list[Run]:
    service = in_use(service)
    if user:  # or else it follows a verdict, in that transaction, and only the worker aims
        fields |= aim(service, organisation)
    return [
        enqueue(
            service,
            PURPOSE,
            user,
            organisation=organisation,
            subject=suite.id,
            additions=[(STORED, suite.text.encode())],
            details={"suite": suite.name, "digest": suite.digest},
            **fields,
        )
        for suite in suites
    ]


class Comparing(Kind):
    def plan(self, run: Run) -> Plan:
        aim(run.service, run.organisation)  # consent may have been withdrawn meanwhile
        return replace(super().plan(run), files=consent.files_of(run))

    def finish(self, run: Run, report: Plain) -> None:
        """A run that could test nothing leaves the cell as it was."""
        results = [CaseResult(**each) for each in report.get("cases", ())]
        cell, suite = cell_of(results), run.service.suites.filter(Q(id=run.subject)).first()
        if suite is None or cell.untested == cell.cases:
            return
        failed = [each for each in report["cases"] if each["strong"] == "failed"]
        failed.sort(key=lambda each: each["soft"] != "failed")
        fields = {"run": run, "digest": run.details["digest"], **asdict(cell)}
        suite.comparisons.update_or_create(
            organisation=run.organisation,
            release=run.release,
            defaults=fields | {"failures": list(map(_failure, failed[:MOST_FAILURES]))},
        )
        if suite.is_shared and run.organisation_id == run.service.provider_id:
            announce(run.service_id)


def _failure(case: Plain) -> Plain:
    differences = sorted(case["differences"], key=lambda each: not each["soft"])
    return {
        "case": case["name"],
        "reason": case["reason"],
        "soft": case["soft"] == "failed",
        "differences": differences[:MOST_DIFFERENCES],
    }
