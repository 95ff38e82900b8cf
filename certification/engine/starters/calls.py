"""One plain call of each operation, with what a run knows of the harm that it could do."""

from dataclasses import dataclass
from random import Random

from certification.engine.bindings.base import Binding
from certification.engine.identifiers.catalogue import Catalogue, Need
from certification.engine.identifiers.holdings import Holdings, Lacking
from certification.engine.identifiers.names import is_inert
from certification.engine.solving.placing import placed
from certification.engine.values.samples import samples
from certification.engine.values.valid import simplest
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import Path, fields_of, value_at
from registry.descriptions.values.shapes import Fields, Many, Shape, Value


@dataclass(frozen=True)
class Call:
    operation: Operation
    inputs: Fields
    needs: list[Need]
    changes: bool  # it overwrites, removes or disrupts what is there
    is_withheld: bool  # no run makes it until the specification says with which ids

    @property
    def only_reads(self) -> bool:
        return self.operation.safe or is_inert(self.operation)

    @property
    def is_harmless(self) -> bool:
        return self.only_reads or not (self.changes or self.is_withheld)

    @property
    def unfed(self) -> list[Path]:
        """Where it takes an id that no other call hands out."""
        return [each.leaf.path for each in self.needs if not each.feeds]


def call_of(operation: Operation, binding: Binding, catalogue: Catalogue) -> Call:
    """Raises `NoValue` if no valid request is found."""
    inputs = _declared(operation.request, samples(binding, operation, 1)[0])
    target, changes = catalogue.target(operation), catalogue.changes(operation)
    if target and value_at(inputs, target.path) is None:
        inputs = placed(operation.request, inputs, target.path, simplest(target.shape))
    needs = catalogue.needs(operation, inputs)
    fed = {each.leaf.path: value_at(inputs, each.leaf.path) for each in needs if each.feeds}
    try:
        inputs = Holdings(catalogue, Random(operation.name)).filled(operation, inputs, fed)
    except Lacking:
        return Call(operation, inputs, needs, changes, is_withheld=True)
    needs = [each for each in needs if value_at(inputs, each.leaf.path) is not None]
    return Call(operation, inputs, needs, changes, is_withheld=changes and not target)


def _declared(shape: Shape, value: Value) -> Value:
    """A document's own example may hold fields that its schema lacks, which no input can name."""
    if isinstance(value, list) and isinstance(shape, Many):
        return [_declared(shape.item, each) for each in value]
    if isinstance(value, dict) and (fields := fields_of(shape)):
        return {k: _declared(fields[k].shape, v) for k, v in value.items() if k in fields}
    return value
