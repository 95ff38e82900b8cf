"""Credits and charges a requirement for the operations that it asks a service to offer."""

from dataclasses import replace

from certification.engine.events import Event, Finished, Found
from certification.engine.results import STATUS_ORDER, Covered, Finding
from registry.descriptions.specification import Specification


class Attribution:
    def __init__(self, specification: Specification) -> None:
        self._asking = [each for each in specification.requirements.values() if each.operations]
        binding = (each for each in reversed(self._asking) if each.level == "must")
        self._owners = {name: each.id for each in binding for name in each.operations}

    def __call__(self, event: Event) -> Event:
        if isinstance(event, Found):
            return Found(self._finding(event.finding))
        if isinstance(event, Finished) and self._asking:
            findings = list(map(self._finding, event.report.findings))
            coverage = self._coverage(event.report.coverage)
            return Finished(replace(event.report, findings=findings, coverage=coverage))
        return event

    def _finding(self, finding: Finding) -> Finding:
        if finding.requirement or finding.level != "must":
            return finding
        return replace(finding, requirement=self._owners.get(finding.operation, ""))

    def _coverage(self, items: list[Covered]) -> list[Covered]:
        operations = {each.name: each for each in items if each.kind == "operation"}
        requirements = {each.name: each for each in items if each.kind == "requirement"}
        for each in self._asking:
            parts = [requirements.get(each.id), *map(operations.get, each.operations)]
            if tried := [part for part in parts if part]:
                worst = min(tried, key=lambda part: STATUS_ORDER.index(part.status))
                requirements[each.id] = Covered(
                    "requirement", each.id, worst.status, each.id, worst.reason, None
                )
        return [*(each for each in items if each.kind != "requirement"), *requirements.values()]
