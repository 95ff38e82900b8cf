"""Which operations a run may call, and which of them the protocols govern."""

from functools import cached_property

from certification.engine.identifiers.catalogue import Catalogue
from certification.engine.options import (
    Options,
)
from registry.descriptions.model.interface import Operation
from registry.descriptions.specification import Specification


class Repertoire:
    def __init__(
        self, specification: Specification, offered: dict[str, Operation], options: Options
    ) -> None:
        self._offered, self._side_effects = offered, options.side_effects
        self.usable = {name for name, each in offered.items() if not self.obstacle(each)}
        self.usable_operations = [each for name, each in offered.items() if name in self.usable]
        # A setup's operations do change things, so they are called only where it says.
        self.named = {name for each in specification.protocols for name in each.operations}
        self.named |= {step.call for each in specification.protocols for step in each.setup}

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.usable_operations)

    def obstacle(self, operation: Operation) -> str:
        """Why this run cannot call the operation, if it cannot."""
        if operation.name not in self._offered:
            return "the chosen binding does not offer it"
        if not (operation.safe or self._side_effects):
            return "it may have side effects, and the endpoint was not declared safe to test"
        return f"the interface is defective: {operation.defect}" if operation.defect else ""
