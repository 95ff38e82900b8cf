"""Expressions as z3 terms.

Whatever cannot be translated becomes a free value. The terms therefore allow at least what the
expressions allow: "impossible" is a proof, and a solution is only a suggestion to be tried.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from hashlib import blake2b
from typing import Any, NamedTuple

import z3

from registry.descriptions.expressions.inference import Inference, step_of
from registry.descriptions.expressions.nodes import Apply, Constant, Node, Reference
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.paths import Path
from registry.descriptions.values.shapes import (
    Field,
    Flag,
    Group,
    Many,
    Number,
    Record,
    Shape,
    Temporal,
    Text,
    Value,
    item_of,
)

MOST_DIGITS = 1_000

Formula = Any
ORDERINGS: dict[str, Callable[[Any, Any], Formula]] = {
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
}


class Term(NamedTuple):
    """`number` is a number, a flag as 0 or 1, a date's position, a text's code or a list's sum."""

    null: Formula
    number: Formula
    size: Formula


def real(number: int | Decimal | Fraction) -> Formula:
    return z3.RealVal(str(Fraction(number)))


def named_term(name: str) -> Term:
    return Term(z3.Bool(f"{name}?"), z3.Real(name), z3.Real(f"{name}#"))


class Terms:
    """Translates one call's expressions. `limits` gathers what the schemas say of its fields."""

    def __init__(
        self,
        name: str,
        inference: Inference,
        operation: Operation | None,
        variables: dict[str, Term],
        codes: dict[int, str],
    ) -> None:
        self.name, self.inference, self.operation = name, inference, operation
        self.variables, self.codes = variables, codes
        self.fields: dict[tuple[str, Path], Term] = {}
        self.limits: list[Formula] = []
        self.unknowns: list[Formula] = []

    def shape(self, node: Node) -> Shape | None:
        return self.inference.shape(node, self.operation)

    def condition(self, node: Node) -> Formula:
        if not isinstance(node, Apply):
            term = self.term(node)
            return z3.And(z3.Not(term.null), term.number == 1)
        parts = node.operands
        match node.name:
            case "and" | "or" | "not" | "implies" | "if":
                join = {"and": z3.And, "or": z3.Or, "not": z3.Not, "implies": z3.Implies}
                return join.get(node.name, z3.If)(*map(self.condition, parts))
            case "=":
                return self._equal(*parts)
            case "<>":
                return z3.Not(self._equal(*parts))
            case "in" if isinstance(parts[1], Apply) and parts[1].name == "list":
                return z3.Or(False, *(self._equal(parts[0], item) for item in parts[1].operands))
            case "in":
                return z3.And(self.term(parts[1]).size > 0, self._unknown(z3.Bool))
            case name if name in ORDERINGS and (
                pair := self._alike(parts[0], parts[1], Number, Temporal)
            ):
                known = z3.Not(z3.Or(pair[0].null, pair[1].null))
                return z3.And(known, ORDERINGS[name](pair[0].number, pair[1].number))
        return self._unknown(z3.Bool)

    def term(self, node: Node) -> Term:
        if isinstance(node, Constant):
            return self.constant(node.value)
        if isinstance(node, Reference):
            if node.root == "variables" and len(node.path) == 1:
                return self.variables[str(node.path[0])]
            if (node.root, node.path) not in self.fields:
                self.fields[node.root, node.path] = self._field(node)
            return self.fields[node.root, node.path]
        assert isinstance(node, Apply)
        return self._applied(node)

    def constant(self, value: Value) -> Term:
        size = len(value) if isinstance(value, str | list) else int(value is not None)
        if isinstance(value, str):
            code = int.from_bytes(blake2b(value.encode(), digest_size=6).digest())
            self.codes[code], number = value, real(code)
        elif isinstance(value, list):
            number = real(sum(each for each in value if _is_finite(each)))
        elif isinstance(value, Moment):
            number = real(value.position)
        else:
            number = real(value if isinstance(value, bool) or _is_finite(value) else 0)
        return Term(z3.BoolVal(value is None), number, real(size))

    def _applied(self, node: Apply) -> Term:
        name, shape = node.name, self.shape(node)
        if name == "if":
            test, sides = self.condition(node.operands[0]), map(self.term, node.operands[1:])
            return Term(*(z3.If(test, *pair) for pair in zip(*sides, strict=True)))
        if isinstance(shape, Flag):
            return Term(z3.BoolVal(False), z3.If(self.condition(node), real(1), real(0)), real(1))
        terms = [self.term(each) for each in node.operands]
        numbers = [z3.If(term.null, real(0), term.number) for term in terms]
        if name in ("size", "sum"):
            return Term(z3.BoolVal(False), terms[0].size if name == "size" else numbers[0], real(1))
        shapes = [self.shape(each) for each in node.operands]
        if name == "list" or (name == "+" and all(isinstance(each, Many) for each in shapes)):
            size = real(len(terms)) if name == "list" else terms[0].size + terms[1].size
            return Term(z3.BoolVal(False), z3.Sum(real(0), *numbers), size)
        numeric = all(isinstance(each, Number | Temporal) for each in shapes)
        if numeric and (number := _calculated(name, [term.number for term in terms])) is not None:
            return Term(z3.Or(*(term.null for term in terms)), number, real(1))
        return self._free_term()

    def _alike(self, left: Node, right: Node, *kinds: type[Shape]) -> tuple[Term, Term] | None:
        """Both sides as terms, if they are of one kind, so that their numbers compare."""
        sides: list[tuple[Shape, Term]] = []
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Constant) and isinstance(model := self.shape(other), Temporal):
                sides.append((model, self.constant(typed(model, one.value))))
            else:
                sides.append((self.shape(one) or Shape(), self.term(one)))
        alike = any(all(isinstance(shape, kind) for shape, _ in sides) for kind in kinds)
        return (sides[0][1], sides[1][1]) if alike else None

    def _equal(self, left: Node, right: Node) -> Formula:
        for one, other in ((left, right), (right, left)):
            if isinstance(other, Constant) and other.value is None:
                return self.term(one).null
            if isinstance(other, Apply) and other.name == "list" and not other.operands:
                return self.term(one).size == 0
        if (pair := self._alike(left, right, Number, Temporal, Text, Flag)) is None:
            return self._unknown(z3.Bool)
        a, b = pair
        return z3.If(z3.Or(a.null, b.null), a.null == b.null, a.number == b.number)

    def _unknown(self, sort: Callable[[str], Formula]) -> Formula:
        """Named by its place, since z3's fresh names would make a solution depend on the past."""
        self.unknowns.append(sort(f"{self.name}.{len(self.unknowns)}"))
        return self.unknowns[-1]

    def _free_term(self) -> Term:
        term = Term(*map(self._unknown, (z3.Bool, z3.Real, z3.Real)))
        self.limits.append(term.size >= 0)
        return term

    def _field(self, node: Reference) -> Term:
        null, shape = self._unknown(z3.Bool), self.shape(node)
        number, size = self._on_grid(shape), real(1)
        if node.root == "clocks":
            self.limits.append(number >= 0)
        if not isinstance(shape, Number | Temporal | Flag):
            size = z3.ToReal(self._unknown(z3.Int))
            self.limits += [size >= 0, z3.Implies(null, z3.And(size == 0, number == 0))]
        term = Term(null, number, z3.If(null, real(0), size))
        if node.root in ("input", "result") and shape:
            self.limits.append(z3.Or(null, z3.And(True, *self._facets(shape, number, size))))
        if node.root == "clocks" or self._always_there(node):
            self.limits.append(z3.Not(null))
        return term

    def _always_there(self, node: Reference) -> bool:
        if self.operation is None or node.root not in ("input", "result"):
            return False
        holder = self.operation.request if node.root == "input" else self.operation.response
        for key in node.path:
            if not isinstance(holder, Record) or (field := holder.fields.get(str(key))) is None:
                return False
            if field.nullable or not _is_needed(holder.content, field):
                return False
            holder = field.shape
        return True

    def _on_grid(self, shape: Shape | None) -> Formula:
        item = shape and item_of(shape)
        if isinstance(item, Number) and item.fraction_digits is None and not item.multiple_of:
            return self._unknown(z3.Real)
        return z3.ToReal(self._unknown(z3.Int)) * real(step_of(item) or 1)

    def _facets(self, shape: Shape, number: Formula, size: Formula) -> list[Formula]:
        if isinstance(shape, Flag) or shape.enumeration is not None:
            terms = [self.constant(each) for each in shape.enumeration or (True, False)]
            return [z3.Or(*(z3.And(number == t.number, size == t.size) for t in terms))]
        if isinstance(shape, Text):
            counts_bytes = shape.format.endswith("Binary")
            return [] if counts_bytes else _between(size, shape.min_length, shape.max_length)
        if isinstance(shape, Many):
            limits = _between(size, shape.min_items, shape.max_items)
            if isinstance(item := shape.item, Number):
                low, high = (
                    None if b is None else size * real(b) for b in (item.minimum, item.maximum)
                )
                limits += _between(number, low, high)
            return [*limits, z3.Implies(size == 0, number == 0)]
        if not isinstance(shape, Number | Temporal):
            return []
        low, high = (
            b if b is None else self.constant(b).number for b in (shape.minimum, shape.maximum)
        )
        open_ends = [(low, shape.exclusive_minimum), (high, shape.exclusive_maximum)]
        return _between(number, low, high) + [
            number != b for b, is_open in open_ends if is_open and b is not None
        ]


def _is_needed(member: Field | Group, field: Field) -> bool:
    if not member.required or isinstance(member, Field):
        return member.required and member is field
    return member.kind == "all" and any(_is_needed(each, field) for each in member.members)


def _is_finite(value: Value) -> bool:
    """A variable that is squared at each step soon has more digits than can be written out."""
    if not (is_number(value) and (number := Decimal(value)).is_finite()):
        return False
    return abs(number.adjusted()) < MOST_DIGITS


def _between(value: Formula, low: Formula, high: Formula) -> list[Formula]:
    return ([] if low is None else [value >= low]) + ([] if high is None else [value <= high])


def _calculated(name: str, numbers: list[Formula]) -> Formula:
    match name, numbers:
        case "+", [a, b]:
            return a + b
        case "-", [a, b]:
            return a - b
        case "*", [a, b]:
            return a * b
        case "/", [a, b]:
            return a / b
        case "div" | "mod", [a, b]:
            quotient = z3.ToReal(z3.If(a / b >= 0, z3.ToInt(a / b), -z3.ToInt(-a / b)))
            return quotient if name == "div" else a - quotient * b
        case "min" | "max", [a, b]:
            return z3.If(a < b if name == "min" else a > b, a, b)
        case "abs", [a]:
            return z3.If(a < 0, -a, a)
    return None
