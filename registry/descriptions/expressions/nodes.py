"""Expressions as trees. Each node compiles itself to a closure, once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal

from registry.descriptions.expressions import operators
from registry.descriptions.expressions.operators import ARITHMETIC, ORDERINGS, Undefined, truth
from registry.descriptions.values.paths import Path, value_at
from registry.descriptions.values.shapes import Fields, Value
from registry.descriptions.values.unread import Unread, read_at

Root = Literal["input", "result", "params", "status", "variables", "clocks"]

COMPARISONS = frozenset({"=", "<>", *ORDERINGS})
LEVELS = ("implies", "or", "and", "not", "= <> < <= > >= in", "+ -", "* / div mod")
PRECEDENCE = {name: level for level, names in enumerate(LEVELS) for name in names.split()}


@dataclass(slots=True)
class Scope:
    """With `rounded`, the answer holds floating-point numbers, which `=` treats leniently."""

    variables: Fields = field(default_factory=dict)
    params: Mapping[str, str] = field(default_factory=dict)
    input: Value = None
    result: Value | Unread = None
    status: int | None = None
    clocks: Fields | None = None
    rounded: bool = False


Evaluate = Callable[[Scope], Value]


class Node(ABC):
    @abstractmethod
    def _compile(self) -> Evaluate: ...

    @cached_property
    def evaluate(self) -> Evaluate:
        """Raises `Undefined` where the values do not fit the operators."""
        return self._compile()

    def holds(self, scope: Scope) -> bool:
        return truth(self.evaluate(scope))

    def walk(self) -> Iterator["Node"]:
        yield self

    @cached_property
    def references(self) -> tuple["Reference", ...]:
        return tuple(node for node in self.walk() if isinstance(node, Reference))

    @cached_property
    def applications(self) -> tuple["Apply", ...]:
        return tuple(node for node in self.walk() if isinstance(node, Apply))

    @cached_property
    def roots(self) -> frozenset[Root]:
        return frozenset(reference.root for reference in self.references)

    @cached_property
    def is_unreadable(self) -> bool:
        return any(each.name == "unreadable" for each in self.applications)

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(str(r.path[0]) for r in self.references if r.root == "variables")


@dataclass(eq=False)
class Constant(Node):
    value: Value

    def _compile(self) -> Evaluate:
        value = self.value
        return lambda _scope: value

    def __str__(self) -> str:
        return operators.show(self.value)


@dataclass(eq=False)
class Reference(Node):
    root: Root
    path: Path = ()

    def _compile(self) -> Evaluate:
        root, path = attrgetter(self.root), self.path
        find = read_at if self.root == "result" else value_at
        return lambda scope: find(root(scope), path)

    def __str__(self) -> str:
        bare = self.root in ("variables", "clocks")
        head, *rest = self.path if bare else (self.root, *self.path)
        return str(head) + "".join(map(_selector, rest))


class Earlier(Reference):
    """A variable written with `@pre`. Only a drawing tells it from the bare name."""

    def __str__(self) -> str:
        return f"{self.path[0]}@pre" + "".join(map(_selector, self.path[1:]))


def _selector(key: str | int) -> str:
    return f".{key}" if str(key).isidentifier() else f"[{key!r}]"


@dataclass(eq=False)
class Apply(Node):
    """An operator or a function; also `if`, `list`, `record` and `index`."""

    name: str
    operands: tuple[Node, ...]

    def walk(self) -> Iterator[Node]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def _compile(self) -> Evaluate:
        parts = [operand.evaluate for operand in self.operands]
        match self.name, parts:
            case "and", _:
                return lambda scope: all(truth(part(scope)) for part in parts)
            case "or", _:
                return lambda scope: any(truth(part(scope)) for part in parts)
            case "implies", [cause, effect]:
                return lambda scope: not truth(cause(scope)) or truth(effect(scope))
            case "if", [test, then, otherwise]:
                return lambda scope: then(scope) if truth(test(scope)) else otherwise(scope)
            case "=", _:
                return self._equality()
            case "<>", _:
                same = self._equality()
                return lambda scope: not same(scope)
        function = STRICT[self.name]
        if len(parts) == 2:
            left, right = parts
            return lambda scope: function(left(scope), right(scope))
        return lambda scope: function(*[part(scope) for part in parts])

    def _equality(self) -> Evaluate:
        for one, other in (self.operands, self.operands[::-1]):
            if isinstance(other, Constant) and other.value is None:
                return _is_null(one.evaluate)
        left, right = map(_defined, self.operands)
        exactly, about = operators.equal, operators.about_equal
        return lambda scope: (about if scope.rounded else exactly)(left(scope), right(scope))

    def __str__(self) -> str:
        if self.name in PRECEDENCE:
            parts = [self._operand_text(index) for index in range(len(self.operands))]
            return f"not {parts[0]}" if self.name == "not" else f" {self.name} ".join(parts)
        parts = [str(operand) for operand in self.operands]
        if self.name == "if":
            return "if {} then {} else {} endif".format(*parts)
        if self.name == "index":
            return "({})[{}]".format(*parts)
        listed = ", ".join(parts)
        return f"[{listed}]" if self.name == "list" else f"{self.name}({listed})"

    def _operand_text(self, index: int) -> str:
        operand, level = self.operands[index], PRECEDENCE[self.name]
        inner = PRECEDENCE.get(operand.name) if isinstance(operand, Apply) else None
        chains = index == 0 and self.name in ARITHMETIC
        bare = inner is None or inner > level or (inner == level and chains)
        return str(operand) if bare else f"({operand})"


def _is_null(evaluate: Evaluate) -> Evaluate:
    return lambda scope: evaluate(scope) is None


def _defined(node: Node) -> Evaluate:
    """A sum with a null in it is a gap in the specification; it must not look like a mismatch."""
    if not (isinstance(node, Apply) and node.name in ARITHMETIC):
        return node.evaluate

    def evaluate(scope: Scope) -> Value:
        if (value := node.evaluate(scope)) is None:
            raise Undefined(f"{node} has no value: a part is null, or a divisor is zero")
        return value

    return evaluate


def _index(value: Value, key: Value) -> Value:
    return value_at(value, (int(key) if operators.is_number(key) else str(key),))


STRICT: dict[str, Callable[..., Value]] = {
    **ORDERINGS,
    **ARITHMETIC,
    **operators.FUNCTIONS,
    "not": lambda value: not truth(value),
    "in": lambda item, items: any(operators.equal(item, e) for e in operators.as_list(items)),
    "list": lambda *items: list(items),
    "record": lambda *parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "index": _index,
}

TRUE = Constant(True)
FALSE = Constant(False)


def apply(name: str, *operands: Node) -> Apply:
    return Apply(name, operands)


def unreadable(reason: object) -> Apply:
    """Stands for what could not be read. It is never true or false: evaluating it is undefined."""
    return apply("unreadable", Constant(str(reason)))


def all_of(*conditions: Node) -> Node:
    kept = [part for each in conditions for part in conjuncts(each)]
    return Apply("and", tuple(kept)) if len(kept) > 1 else kept[0] if kept else TRUE


def none_of(*conditions: Node) -> Node:
    return all_of(*(apply("not", each) for each in conditions))


def conjuncts(condition: Node) -> list[Node]:
    if isinstance(condition, Apply) and condition.name == "and":
        return [part for operand in condition.operands for part in conjuncts(operand)]
    return [] if condition is TRUE else [condition]


def replaced(node: Node, old: Node, new: Node) -> Node:
    if node is old:
        return new
    if isinstance(node, Apply):
        return Apply(node.name, tuple(replaced(each, old, new) for each in node.operands))
    return node


def rewritten(node: Node, change: Callable[[Reference], Node]) -> Node:
    """The same expression with each name changed."""
    if isinstance(node, Apply):
        return Apply(node.name, tuple(rewritten(each, change) for each in node.operands))
    return change(node) if isinstance(node, Reference) else node


def clauses(condition: Node) -> Iterator[Node]:
    """The parts that `and`, `or`, `not`, `implies` and `if` join."""
    if isinstance(condition, Apply) and condition.name in ("and", "or", "not", "implies", "if"):
        for operand in condition.operands:
            yield from clauses(operand)
    elif not isinstance(condition, Constant):
        yield condition


def value_or_null(node: Node, scope: Scope) -> Value:
    """For choosing what to send, where a gap costs only a try. Never for judging."""
    try:
        return node.evaluate(scope)
    except Undefined:
        return None
