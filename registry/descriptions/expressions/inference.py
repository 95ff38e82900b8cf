"""Works out what sort of value an expression has, as a shape."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from math import gcd

from registry.descriptions.expressions.nodes import Apply, Constant, Node, Reference
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.values.paths import field_at
from registry.descriptions.values.shapes import (
    Anything,
    Flag,
    Many,
    Number,
    Shape,
    Temporal,
    Text,
    Value,
)

ONE = Decimal(1)
FINEST_STEP = Decimal("0.01")  # for a number that may have any number of decimals
UNKNOWN = Anything()
NO_ITEM = Anything()  # of a list that has only been seen empty


class Inference:
    """None stands for "no information", as from `null`; `Anything` for "could be anything"."""

    def __init__(self, protocol: Protocol, operations: Mapping[str, Operation]) -> None:
        self.variables = {name: _of_value(value) for name, value in protocol.variables.items()}
        # Shapes only widen, so a few rounds carry them along chains of assignments.
        for _ in range(min(len(self.variables), 8) + 1):
            for transition in protocol.transitions:
                operation = operations.get(transition.call or "")
                for name, value in transition.set.items():
                    assigned = self.shape(value, operation)
                    self.variables[name] = _merged([self.variables[name], assigned])

    def shape(self, node: Node, operation: Operation | None) -> Shape | None:
        if isinstance(node, Constant):
            return _of_value(node.value)
        if isinstance(node, Reference):
            return self._of_reference(node, operation)
        assert isinstance(node, Apply)
        return _of_application(node, [self.shape(each, operation) for each in node.operands])

    def _of_reference(self, node: Reference, operation: Operation | None) -> Shape | None:
        holder, path = None, node.path
        if node.root in ("clocks", "status"):
            return Number(fraction_digits=0 if node.root == "status" else None)
        if node.root == "variables":
            holder, path = self.variables.get(str(path[0])), path[1:]
            if holder is None:
                return None
        elif operation and not operation.defect and node.root != "params":
            holder = operation.request if node.root == "input" else operation.response
        field = field_at(holder, path)
        return field.shape if field else UNKNOWN


def step_of(shape: Shape | None) -> Decimal:
    """How far apart neighbouring values lie."""
    if not isinstance(shape, Number):
        return ONE
    if shape.multiple_of is not None:
        return shape.multiple_of
    return FINEST_STEP if shape.fraction_digits is None else ONE.scaleb(-shape.fraction_digits)


def common_step(steps: Iterable[Decimal]) -> Decimal:
    listed = list(steps)
    places = max((-int(step.as_tuple().exponent) for step in listed), default=0)
    return Decimal(gcd(*(int(step.scaleb(places)) for step in listed))).scaleb(-places)


def _of_value(value: Value) -> Shape | None:
    if isinstance(value, bool):
        return Flag()
    if is_number(value):
        return Number(multiple_of=abs(Decimal(value)))
    if isinstance(value, str):
        return Text(enumeration=(value,))
    if isinstance(value, list):
        return _list_of(map(_of_value, value))
    return None if value is None else UNKNOWN


def _list_of(items: Iterable[Shape | None]) -> Many:
    return Many(item=_merged(items) or NO_ITEM)


def _of_application(node: Apply, shapes: list[Shape | None]) -> Shape | None:
    items = [each.item if isinstance(each, Many) else each for each in shapes]
    items = [each for each in items if each is not NO_ITEM]
    match node.name:
        case "if":
            return _merged(shapes[1:])
        case "list":
            return _list_of(shapes)
        case "+" if any(isinstance(each, Many) for each in shapes):
            return _list_of(items)
        case "+" | "-" if isinstance(shapes[0], Temporal):
            return shapes[0] if isinstance(shapes[1], Number) else Number(fraction_digits=0)
        case "+" if any(isinstance(each, Text) for each in shapes):
            return Text()
        case "sum" if not any(items):
            return Number(multiple_of=Decimal(0))
        case "+" | "-" | "min" | "max" | "abs" | "sum" | "mod":
            return _merged(items)
        case "*" if all(isinstance(each, Number) for each in shapes):
            return Number(multiple_of=max(step_of(shapes[0]) * step_of(shapes[1]), ONE.scaleb(-9)))
        case "*" | "/":
            return Number()
        case "size" | "div":
            return Number(fraction_digits=0)
        case "index" | "record":
            return UNKNOWN
    return Flag()


def _merged(shapes: Iterable[Shape | None]) -> Shape | None:
    known = list(dict.fromkeys(each for each in shapes if each is not None))
    if len(known) < 2:
        return next(iter(known), None)
    if all(isinstance(each, Number) for each in known):
        return Number(multiple_of=common_step(map(step_of, known)))
    if all(isinstance(each, Flag) for each in known):
        return known[0]
    if all(isinstance(each, Text) for each in known):
        lists = [each.enumeration for each in known]
        listed = tuple(dict.fromkeys(value for each in lists for value in each or ()))
        return Text(enumeration=None if None in lists else listed)
    if all(isinstance(each, Many) for each in known):
        items = (each.item for each in known if isinstance(each, Many))
        return _list_of(item for item in items if item is not NO_ITEM)
    kinds = {each.kind if isinstance(each, Temporal) else None for each in known}
    return known[0] if len(kinds) == 1 and None not in kinds else UNKNOWN
