"""Cases that may count on data which an earlier case would have left, had it been runnable."""

from collections.abc import Iterator

from registry.descriptions.model.suite import Case, Step
from registry.descriptions.specification import Specification


def missing_groundwork(specification: Specification) -> Iterator[tuple[Case, Case]]:
    """Each with that earlier case. One that makes the same calls itself needs nothing from it."""
    safe = {name for name, each in specification.interface.operations.items() if each.safe}
    for suite in specification.suites:
        undone: dict[str, Case] = {}  # by operation
        for case in (each for each in suite.cases if not each.disabled):
            called = [each.call for each in case.script if isinstance(each, Step)]
            if case.unrunnable:
                undone |= {name: case for name in (*called, *case.omitted) if name not in safe}
            elif earlier := next((undone[name] for name in undone if name not in called), None):
                yield case, earlier
