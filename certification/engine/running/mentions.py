"""What the steps and transitions of a specification say of each operation."""

from collections import defaultdict
from collections.abc import Iterator

from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.model.suite import Step
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import field_at
from registry.descriptions.values.shapes import Number, Shape, item_of


class Mentions:
    def __init__(self, specification: Specification) -> None:
        steps = [step for case in specification.cases for step in case.steps]
        transitions = [t for each in specification.protocols for t in each.transitions]
        mentions: list[Step | Transition] = [*steps, *transitions]
        self._by_operation: defaultdict[str | None, list[Step | Transition]] = defaultdict(list)
        for each in mentions:
            self._by_operation[each.call].append(each)
        self._rounded: dict[str, bool] = {}

    def faults(self, operation: Operation) -> frozenset[str]:
        return frozenset(each.fault for each in self._by_operation[operation.name] if each.fault)

    def is_rounded(self, operation: Operation) -> bool:
        """Whether the specification compares floating-point numbers from this answer."""
        if operation.name not in self._rounded:
            shapes = self._compared(operation)
            self._rounded[operation.name] = any(
                isinstance(e, Number) and e.floating for e in shapes
            )
        return self._rounded[operation.name]

    def _compared(self, operation: Operation) -> Iterator[Shape]:
        for each in self._by_operation[operation.name]:
            conditions = each.expect if isinstance(each, Step) else (each.post,)
            for name in (r for node in conditions for r in node.references if r.root == "result"):
                if field := field_at(operation.response, name.path):
                    yield item_of(field.shape)
