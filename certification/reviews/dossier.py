"""A review's evidence by requirement, and what stands between it and approval."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import QuerySet

from certification.certificates.evidence import query_mask
from certification.certificates.grounds import Added
from certification.certificates.models import Cause
from certification.certificates.requirements import by_requirement
from certification.certificates.standing import holds_on
from certification.reviews.models import Attempt, Material, Review, Waiver
from certification.runs.job import MOCK_HEADER, MOCKED
from certification.runs.models import CoverageItem, Finding, Run, Verdict
from portal.sandbox.plain import Plain
from registry.descriptions.wording import clipped, count, series
from registry.services.addresses import without_query

LONGEST_SUBJECT = 400


@dataclass
class Point:
    """A requirement, or a finding or doubt that belongs to none. A `must` is met or waived."""

    id: str
    requirement: str
    text: str
    level: str
    outcome: str
    by_addition: bool = False
    findings: list[Finding] = field(default_factory=list)
    checks: list[CoverageItem] = field(default_factory=list)
    waiver: Waiver | None = None

    @property
    def is_waivable(self) -> bool:
        is_must = self.level == "must" or any(each.level == "must" for each in self.findings)
        return is_must and self.outcome != "met"

    @property
    def blocks(self) -> bool:
        return self.is_waivable and not self.waiver

    @property
    def title(self) -> str:
        return f"{self.requirement} {self.text}".strip()

    def __str__(self) -> str:
        return self.requirement or clipped(self.text, 80)


@dataclass
class Part:
    """One run. No waiver mends its `defect`, if it has one."""

    attempt: Attempt
    points: list[Point]
    defect: str


class Dossier:
    def __init__(self, review: Review) -> None:
        self.review = review
        current = review.attempts.filter(is_current=True).select_related("run", "material")
        attempts = list(current.prefetch_related("waivers"))
        self.additions = [
            Added(m.name, m.kind, m.digest, each.run) for each in attempts if (m := each.material)
        ]
        added = [each.run for each in self.additions if each.shares_ids]
        self.parts = [_part(each, added) for each in attempts]

    @property
    def run(self) -> Run:
        """The one of the body's specification."""
        return self.parts[0].attempt.run

    @property
    def endpoint(self) -> str:
        return without_query(self.run.endpoint)

    @property
    def blocking(self) -> list[Point]:
        return [point for part in self.parts for point in part.points if point.blocks]

    def obstacles(self) -> list[str]:
        """Why it cannot be approved as it stands."""
        found = [f"{part.attempt}: {part.defect}" for part in self.parts if part.defect]
        if all(part.attempt.run.verdict for part in self.parts):
            found += [f"{each} has not been run. Run again." for each in not_run(self.review)]
        if blocking := self.blocking:
            names = f": {named(blocking)}" if any(each.requirement for each in blocking) else ""
            found.append(f"{count(len(blocking), 'point')} neither met nor waived{names}.")
        for hold in holds_on(self.review.service).filter(cause=Cause.SUSPENSION):
            if hold.organisation != self.review.certifier:
                found.append(f"The service is under a suspension by {hold.holder}.")
        return found

    def waivers(self) -> list[Plain]:
        """As the certificate states them."""
        mask = query_mask(self.run)
        return [
            {
                "requirement": point.requirement,
                "text": clipped(mask.text(point.text), LONGEST_SUBJECT),
                "outcome": point.outcome,
                "addition": part.attempt.material.name if part.attempt.material else "",
                "reason": point.waiver.reason,
            }
            for part in self.parts
            for point in part.points
            if point.waiver and point.is_waivable
        ]


def named(points: list[Point]) -> str:
    """Requirements by their ids. The rest have only sentences, so they are counted."""
    names = list(dict.fromkeys(each.requirement for each in points if each.requirement))
    if others := sum(not each.requirement for each in points):
        names.append(count(others, "other point" if names else "point"))
    return series(names, most=4)


def not_run(review: Review) -> QuerySet[Material]:
    current = review.attempts.filter(is_current=True).exclude(material=None)
    return review.materials.exclude(id__in=current.values("material"))


def _part(attempt: Attempt, added: list[Run]) -> Part:
    if defect := _defect(attempt):
        return Part(attempt, [], defect)
    waivers = {each.point: each for each in attempt.waivers.all()}
    points = list(_points(attempt, added))
    for point in points:
        point.waiver = waivers.get(point.id)
    points.sort(key=lambda each: (not each.is_waivable, each.outcome != "failed"))
    return Part(attempt, points, "")


def _defect(attempt: Attempt) -> str:
    run = attempt.run
    if not run.verdict:
        return "It has not finished."
    if run.verdict == Verdict.ERROR:
        return "It ended in a fault of the portal's own, and has to be run again."
    if run.verdict == Verdict.INCONCLUSIVE and not run.doubts:
        return run.summary
    success = run.coverage.filter(kind="operation", status="covered").first()
    if not (success or (attempt.material and run.verdict == Verdict.FAILED)):
        return f"No call succeeded, so there is nothing to certify. {run.summary}"
    headers = success.witness["response_headers"] if success and success.witness else ()
    return MOCKED if any(name.lower() == MOCK_HEADER.lower() for name, _ in headers) else ""


def _points(attempt: Attempt, added: list[Run]) -> Iterator[Point]:
    run = attempt.run

    def identity(*words: object) -> str:
        return hashlib.sha256(repr((run.id, *words)).encode()).hexdigest()[:16]

    findings, checks = defaultdict(list), defaultdict(list)
    for finding in run.findings.defer("suite", "curl"):
        findings[finding.requirement].append(finding)
    tests = run.coverage.filter(kind__in=("transition", "case")).exclude(requirement="")
    for item in tests.defer("witness"):
        checks[item.requirement].append(item)
    for row in [] if attempt.material else by_requirement(run, added):
        name = row.pop("id")
        own = findings.pop(name, [])
        # A test that ended in a finding counts as missed, and the finding says why.
        told = [each for each in checks[name] if not own or each.status != "missed"]
        yield Point(identity(name), name, **row, findings=own, checks=told)
    for finding in (each for group in findings.values() for each in group):
        facts = finding.requirement, finding.message, finding.level, "failed"
        yield Point(identity("finding", finding.key), *facts, findings=[finding])
    for number, doubt in enumerate(run.doubts):
        yield Point(identity("doubt", number), "", doubt["message"], "must", "untested")
