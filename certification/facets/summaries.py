"""What pages show of a suite or of QoS assertions. Runs in the sandbox, without Django."""

from collections.abc import Iterator

from certification.engine.suites.comparison import field_of, is_within
from portal.sandbox.plain import Plain
from registry.descriptions.expressions.nodes import Apply, Constant, Node
from registry.descriptions.formats.agreements.model import Agreement
from registry.descriptions.model.suite import Step, Suite
from registry.descriptions.values.paths import Path


def summary_of_suite(suite: Suite) -> Plain:
    steps = [step for case in suite.cases for step in case.steps]
    left_out = {(s.call, *each) for s in steps if s.pin for each in s.pin.ignore.items()}
    return {
        "cases": [
            {"name": case.name, "calls": [step.call for step in case.steps]} for case in suite.cases
        ],
        "calls": len(steps),
        "operations": len({step.call for step in steps}),
        "fields": _choices(steps),
        "left_out": [
            {"operation": operation, "field": field, "reason": reason}
            for operation, field, reason in sorted(left_out)
        ],
    }


def summary_of_assertions(agreement: Agreement) -> Plain:
    return {
        "objectives": [
            {"name": each.name, "text": str(each), "reason": each.reason}
            for each in agreement.objectives
        ]
    }


def _choices(steps: list[Step]) -> list[Plain]:
    """The fields that the strong check compares, and whether the soft one does too."""
    soft: dict[tuple[str, str], bool] = {}
    for step in steps:
        if step.pin is None or step.fault:
            continue
        soft |= {(step.call, field): True for field in step.pin.soft}
        for path in _leaves(step.pin.answer, ()):
            if not is_within(path, step.pin.ignore):
                soft.setdefault((step.call, field_of(path)), is_within(path, step.pin.soft))
    return [
        {"operation": operation, "field": field, "soft": is_soft}
        for (operation, field), is_soft in sorted(soft.items())
    ]


def _leaves(node: Node, path: Path) -> Iterator[Path]:
    """An empty list or record is none, as choosing it would choose all that others hold there."""
    match node:
        case Apply(name="list"):
            for item in node.operands:
                yield from _leaves(item, path)
        case Apply(name="record"):
            for key, value in zip(node.operands[::2], node.operands[1::2], strict=True):
                if isinstance(key, Constant) and key.value and not set(str(key.value)) & set(".[]"):
                    yield from _leaves(value, (*path, str(key.value)))
        case _:
            yield path
