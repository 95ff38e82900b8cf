"""Findings and doubts as short stories that a provider can replay."""

from collections.abc import Iterator

from certification.engine.results import Covered, Finding, Step
from registry.descriptions.wording import printable

WIDEST_COLUMN = 72


def headline(finding: Finding) -> str:
    return finding.message + (f" ({finding.requirement})" if finding.requirement else "")


def story(message: str, steps: list[Step]) -> str:
    return "\n".join(map(printable, (message, *step_lines(steps))))


def step_lines(steps: list[Step]) -> Iterator[str]:
    width = max((len(s.call) for s in steps if len(s.call) <= WIDEST_COLUMN), default=0)
    for number, step in enumerate(steps, 1):
        if step.waited:
            yield f"     wait {step.waited:g} s"
        yield f"{number:>3}. {step.call:<{width}}  -> {step.outcome}"
        for each in step.trail:
            source = {"mock": " (mock)", "injected": " (injected)"}.get(each.source, "")
            mark = "!!" if each.breach else "  "
            yield f"    {mark} {each.dependency}: {each.call}  -> {each.outcome}{source}"


def coverage_line(coverage: list[Covered]) -> str:
    """Reads like "8/8 operations, 15/15 transitions". What is infeasible is left out."""
    parts = []
    for kind in dict.fromkeys(item.kind for item in coverage):
        statuses = [item.status for item in coverage if item.kind == kind]
        if feasible := len(statuses) - statuses.count("infeasible"):
            plural = {
                "boundary": "boundaries",
                "dependency": "dependencies",
                "invalid message": "operations sent invalid messages",
            }
            parts.append(f"{statuses.count('covered')}/{feasible} {plural.get(kind, f'{kind}s')}")
    return ", ".join(parts)
