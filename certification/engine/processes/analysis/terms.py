"""Conditions traced back to the messages that a process is given.

A term allows at least what its expression allows, so "no solution" is a proof. What cannot be
traced is `unknown`. A `guess` is unknown to a proof, and its argument to a search for values.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from certification.engine.processes.running.trees import text_of
from registry.descriptions.formats.bpel.xpath import LEVELS
from registry.descriptions.formats.xsd.model import XmlField
from registry.descriptions.values.paths import Path
from registry.descriptions.values.shapes import Shape
from registry.descriptions.wording import clipped

LONGEST_TEXT = 400
DEEPEST_SHOWN = 40
IMPLICIT = object()  # marks a conversion that the expression does not spell out
RANKS = {operator: rank for rank, level in enumerate(LEVELS) for operator in level}


class Origin(NamedTuple):
    """One message: who takes it, the how-manieth time, and as which fault, if as one."""

    taker: str
    round: int = 0
    fault: str = ""

    def __str__(self) -> str:
        return (
            self.taker
            + f"#{self.round + 1}" * bool(self.round)
            + f"!{self.fault}" * bool(self.fault)
        )


@dataclass(frozen=True)
class Spot:
    """A node that a message may hold. `path` leads to it among the message's values."""

    origin: Origin
    path: Path
    shape: Shape = field(compare=False)
    label: str = field(compare=False)
    declared: XmlField | None = field(compare=False, default=None)
    parent: "Spot | None" = field(compare=False, default=None)
    is_optional: bool = field(compare=False, default=False)
    is_first_of_many: bool = field(compare=False, default=False)

    @property
    def repeats(self) -> bool:
        return isinstance(self.path[-1], int)

    @property
    def is_certain(self) -> bool:
        """Whether every valid message has exactly one."""
        return not any(each.is_optional or each.repeats for each in self.lineage)

    @cached_property
    def lineage(self) -> tuple["Spot", ...]:
        """From the part down to itself."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    @cached_property
    def keys(self) -> frozenset[object]:
        """Two spots bear on each other if they share one of these."""
        uncertain = (each for each in self.lineage if each.is_optional or each.repeats)
        stems = (each.path[: -each.repeats or None] for each in uncertain)
        return frozenset((self.origin, path) for path in (self.path, *stems))


class Term:
    """`op` is an operator or function of XPath, or one of these.

    `constant`, `unknown` and `guess`; `input`, whose value is a spot; `node`, which holds the
    text of its argument; `none`, the empty node-set; `if`; and `flag`, text as an xsd:boolean.
    `kind` is `nodes`, `number`, `string` or `boolean`.
    """

    __slots__ = ("args", "depth", "keys", "kind", "op", "value")

    def __init__(self, op: str, kind: str, *args: "Term", value: Any = None) -> None:
        self.op, self.kind, self.args, self.value = op, kind, args, value
        self.depth: int = 1 + max((each.depth for each in args), default=0)
        own = value.keys if op == "input" else frozenset([self] * (op == "unknown"))
        self.keys: frozenset[object] = own.union(*(each.keys for each in args))

    def parts(self) -> list["Term"]:
        """Each term in it once, the shallowest first."""
        found, seen = [self], {self}
        for each in found:
            fresh = [arg for arg in dict.fromkeys(each.args) if arg not in seen]
            found += fresh
            seen.update(fresh)
        return sorted(found, key=lambda each: each.depth)

    def __str__(self) -> str:
        return _Printer().text(self, 0)


def constant(value: bool | float | str) -> Term:
    kind = (
        "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"
    )
    return Term("constant", kind, value=value)


TRUE, FALSE, NONE = constant(True), constant(False), Term("none", "nodes")


def unknown(kind: str = "nodes", text: str = "…", *args: Term) -> Term:
    return Term("unknown", kind, *args, value=text)


def guess(term: Term) -> Term:
    return Term("guess", term.kind, term)


def node(text: Term) -> Term:
    return Term("node", "nodes", text)


def negation(term: Term) -> Term:
    return Term("not", "boolean", term)


def both(first: Term, second: Term) -> Term:
    if TRUE in (first, second):
        return second if first is TRUE else first
    return FALSE if FALSE in (first, second) else Term("and", "boolean", first, second)


def either(first: Term, second: Term) -> Term:
    if FALSE in (first, second):
        return second if first is FALSE else first
    return TRUE if TRUE in (first, second) else Term("or", "boolean", first, second)


def choice(test: Term, then: Term, otherwise: Term) -> Term:
    if test is TRUE:
        return then
    return then if then is otherwise else Term("if", then.kind, test, then, otherwise)


class _Printer:
    def __init__(self) -> None:
        self._texts: dict[tuple[Term, int], str] = {}

    def text(self, term: Term, depth: int, rank: int = 0) -> str:
        if (term, rank) not in self._texts:
            text = "…" if depth > DEEPEST_SHOWN else self._written(term, depth + 1, rank)
            self._texts[term, rank] = clipped(text, LONGEST_TEXT)
        return self._texts[term, rank]

    def _written(self, term: Term, depth: int, rank: int) -> str:
        if (term.op in ("node", "guess", "flag") and not term.value) or term.value is IMPLICIT:
            return self.text(term.args[0], depth, rank)
        if (own := RANKS.get(term.op)) is not None:
            left, right = (self.text(each, depth, own + n) for n, each in enumerate(term.args))
            return f"({left} {term.op} {right})" if own < rank else f"{left} {term.op} {right}"
        match term.op:
            case "constant" if term.kind == "string":
                return repr(term.value)
            case "constant":
                return text_of(term.value) + "()" * (term.kind == "boolean")
            case "input":
                return f"${term.value.origin}.{term.value.label}"
            case "unknown" if not term.args:
                return str(term.value)
            case "negative":
                return f"-{self.text(term.args[0], depth, len(LEVELS))}"
        name = term.value if term.op in ("unknown", "guess") else term.op
        return f"{name}({', '.join(self.text(each, depth) for each in term.args)})"
