"""Terms as formulas of z3, by the rules of XPath 1.0. Numbers are taken to be exact."""

import operator
from collections.abc import Callable
from typing import Any

import z3

from certification.engine.processes.analysis.symbols import Numeric, Symbols, numeric, spelling
from certification.engine.processes.analysis.terms import Spot, Term
from certification.engine.processes.running.evaluating import TRUE, number_of
from certification.engine.processes.running.trees import text_of
from registry.descriptions.expressions.terms import ORDERINGS, Formula
from registry.descriptions.formats.bpel.xpath import COMPARISONS
from registry.descriptions.values.shapes import Flag, Number

RELATIONS: dict[str, Callable[[Any, Any], Formula]] = ORDERINGS | {
    "=": operator.eq,
    "!=": operator.ne,
}
SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
WARMED_DEPTH = 40


class Formulas:
    """With `is_proof`, a guess is free. `wishes` are what a solution had better keep to."""

    def __init__(self, context: z3.Context, is_proof: bool) -> None:
        self.context, self.is_proof = context, is_proof
        self.symbols: dict[Spot, Symbols] = {}
        self.wishes: list[tuple[int, Formula]] = []
        self._made: dict[tuple[str, Term], Any] = {}

    def holds(self, term: Term) -> Formula:
        """Works upwards through a deep term, which would exhaust the stack from above."""
        for each in term.parts() if term.depth > WARMED_DEPTH else ():
            if each.kind != "nodes":
                self.view(each.kind, each)
        return self.view("boolean", term)

    def number(self, term: Term) -> Numeric:
        found: Numeric = self.view("number", term)
        return found

    def view(self, kind: str, term: Term) -> Any:
        """The term as a `boolean`, `number`, `string` or `flag`, or the `count` of its nodes."""
        if (kind, term) not in self._made:
            self._made[kind, term] = self._viewed(kind, term)
        return self._made[kind, term]

    def _viewed(self, kind: str, term: Term) -> Any:
        if term.op == "unknown" or (term.op == "guess" and self.is_proof):
            return self._free(kind)
        if term.op == "guess":
            return self.view(kind, term.args[0])
        if term.op == "if":
            test, (one, other) = self.view("boolean", term.args[0]), term.args[1:]
            return _chosen(test, self.view(kind, one), self.view(kind, other))
        if term.op in ("constant", "none"):
            return self._constant(kind, term.value)
        if term.op == "node":
            return self._of_node(kind, term.args[0])
        if term.op == "input":
            return self._of_input(kind, term.value)
        if kind != term.kind:
            return self._converted(kind, term)
        return {"boolean": self._boolean, "number": self._number, "string": self._string}[kind](
            term
        )

    def _free(self, kind: str) -> Any:
        if kind == "number":
            return Numeric(self._free("boolean"), z3.FreshReal(ctx=self.context))
        sorts = {"string": z3.StringSort, "count": z3.IntSort}
        return z3.FreshConst(sorts.get(kind, z3.BoolSort)(self.context))

    def _constant(self, kind: str, value: Any) -> Any:
        """None is the empty node-set."""
        text = "" if value is None else text_of(value)
        if kind == "number":
            return numeric(number_of("" if value is None else value), self.context)
        if kind == "string":
            return z3.StringVal(text, self.context)
        if kind == "count":
            return z3.IntVal(0, self.context)
        truth = text.strip() in TRUE if kind == "flag" else bool(value) and value == value
        return z3.BoolVal(truth, self.context)

    def _of_node(self, kind: str, text: Term) -> Any:
        if kind in ("boolean", "count"):
            return z3.IntVal(1, self.context) if kind == "count" else self._constant(kind, True)
        is_word = kind == "number" and text.kind == "boolean"
        return self._constant(kind, None) if is_word else self.view(kind, text)

    def _of_input(self, kind: str, spot: Spot) -> Any:
        lineage = [self._symbols(each) for each in spot.lineage]
        own, is_there = lineage[-1], z3.And([each.is_there for each in lineage])
        if kind in ("boolean", "count"):
            amount = own.amount if spot.is_first_of_many else 1
            return z3.If(is_there, amount, 0) if kind == "count" else is_there
        if kind == "flag":
            found = own.truth if isinstance(spot.shape, Flag) else _is_true(own.text)
        else:
            found = own.number if kind == "number" else own.text
        return _chosen(z3.And(is_there, z3.Not(own.is_empty)), found, self._constant(kind, None))

    def _symbols(self, spot: Spot) -> Symbols:
        if spot not in self.symbols:
            self.symbols[spot] = Symbols(spot, self.context)
        return self.symbols[spot]

    def _converted(self, kind: str, term: Term) -> Any:
        own = self.view(term.kind, term)
        match term.kind, kind:
            case "boolean", "flag":
                return own
            case "boolean", "number" | "string":
                return _chosen(own, self._constant(kind, True), self._constant(kind, False))
            case "number", "boolean" | "flag":
                return z3.And(
                    z3.Not(own.is_nan), own.value == 1 if kind == "flag" else own.value != 0
                )
            case "number", "string":
                return spelling(own, self._constant("boolean", True))
            case "string", "boolean":
                return z3.Length(own) > 0
            case "string", "number" | "flag" if term.op == "string":
                return self._of_node(kind, term.args[0])
            case "string", "number" if not self.is_proof:
                return Numeric(z3.StrToInt(own) < 0, z3.ToReal(z3.StrToInt(own)))
        return self._free(kind)

    def _boolean(self, term: Term) -> Formula:
        if term.op in COMPARISONS:
            return self._compared(term.op, *term.args)
        if term.op in ("contains", "starts-with"):
            whole, piece = (self.view("string", each) for each in term.args)
            return z3.Contains(whole, piece) if term.op == "contains" else z3.PrefixOf(piece, whole)
        truths = [self.view("flag" if term.op == "flag" else "boolean", e) for e in term.args]
        return {"or": z3.Or, "not": z3.Not}.get(term.op, z3.And)(*truths)

    def _compared(self, op: str, left: Term, right: Term) -> Formula:
        kinds, relation = {left.kind, right.kind}, RELATIONS[op]
        if "boolean" in kinds and op not in ORDERINGS:
            return relation(self.view("boolean", left), self.view("boolean", right))
        sets = [each for each in (left, right) if each.kind == "nodes"]
        if sets and ("boolean" in kinds or (self.is_proof and any(map(_may_be_many, sets)))):
            return self._free("boolean")
        if op in ORDERINGS or "number" in kinds:
            one, other = self.number(left), self.number(right)
            is_nan, holds = z3.Or(one.is_nan, other.is_nan), relation(one.value, other.value)
            found = z3.Or(is_nan, holds) if op == "!=" else z3.And(z3.Not(is_nan), holds)
        elif (same := self._same_digits(left, right)) is not None:
            found = same if op == "=" else z3.Not(same)
        else:
            found = relation(self.view("string", left), self.view("string", right))
        return z3.And(found, *(self.view("boolean", each) for each in sets))

    def _same_digits(self, left: Term, right: Term) -> Formula | None:
        """Numbers compared as text. z3 is slow to spell a number, and here it need not."""
        sides = [_bare(left), _bare(right)]
        numbers = [
            e.kind == "number" or isinstance(getattr(e.value, "shape", 0), Number) for e in sides
        ]
        if not any(numbers) or not all(
            n or e.op == "constant" for n, e in zip(numbers, sides, strict=True)
        ):
            return None
        one, other = self.number(left), self.number(right)
        equal = z3.And(z3.Not(one.is_nan), z3.Not(other.is_nan), one.value == other.value)
        if not self.is_proof:
            return equal
        return z3.And(z3.Or(equal, z3.And(one.is_nan, other.is_nan)), self._free("boolean"))

    def _number(self, term: Term) -> Numeric:
        if term.op in ("count", "string-length"):
            size = self.view("count" if term.op == "count" else "string", term.args[0])
            whole = size if term.op == "count" else z3.Length(size)
            return Numeric(self._constant("boolean", False), z3.ToReal(whole))
        operands = [self.number(each) for each in term.args]
        is_nan, first = z3.Or([each.is_nan for each in operands]), operands[0].value
        if term.op in SUMS:
            return Numeric(is_nan, SUMS[term.op](first, operands[1].value))
        if term.op in ("div", "mod"):
            second = operands[1].value
            exact = first / second
            exact = exact if term.op == "div" else first - second * _truncated(exact)
            self.wishes.append((9, second != 0))
            found: Numeric = _chosen(second == 0, self._free("number"), Numeric(is_nan, exact))
            return found
        return Numeric(is_nan, ROUNDINGS[term.op](first))

    def _string(self, term: Term) -> Formula:
        if term.op == "substring":
            return self._substring(term)
        texts = [self.view("string", each) for each in term.args]
        if term.op in ("string", "concat"):
            return z3.Concat(texts) if len(texts) > 1 else texts[0]
        whole, mark = texts
        start = z3.IndexOf(whole, mark, 0)
        ends = (
            (0, start)
            if term.op == "substring-before"
            else (start + z3.Length(mark), z3.Length(whole))
        )
        return z3.If(start < 0, self._constant("string", ""), z3.SubString(whole, *ends))

    def _substring(self, term: Term) -> Formula:
        numbers = [each.value for each in term.args[1:] if each.op == "constant"]
        are_whole = all(isinstance(n, float) and n >= 1 and n.is_integer() for n in numbers)
        if len(numbers) < len(term.args) - 1 or not are_whole:
            return self._free("string")
        whole = self.view("string", term.args[0])
        length = int(numbers[1]) if len(numbers) > 1 else z3.Length(whole)
        return z3.SubString(whole, int(numbers[0]) - 1, length)


def _bare(term: Term) -> Term:
    return _bare(term.args[0]) if term.op in ("node", "string") else term


def _floor(value: Formula) -> Formula:
    return z3.ToReal(z3.ToInt(value))


def _truncated(value: Formula) -> Formula:
    return z3.If(value >= 0, _floor(value), -_floor(-value))


ROUNDINGS: dict[str, Callable[[Formula], Formula]] = {
    "number": lambda value: value,
    "negative": operator.neg,
    "floor": _floor,
    "ceiling": lambda value: -_floor(-value),
    "round": lambda value: _floor(value + 0.5),
}


def _chosen(test: Formula, one: Any, other: Any) -> Any:
    if isinstance(one, Numeric):
        return Numeric(z3.If(test, one.is_nan, other.is_nan), z3.If(test, one.value, other.value))
    return z3.If(test, one, other)


def _is_true(text: Formula) -> Formula:
    return z3.Or([text == z3.StringVal(each, text.ctx) for each in TRUE])


def _may_be_many(term: Term) -> bool:
    """A comparison with several nodes holds if it does for any one of them."""
    waiting, seen = [term], set()
    for each in waiting:
        if each.op in ("unknown", "guess") or (each.op == "input" and each.value.is_first_of_many):
            return True
        if each.op == "if" and each not in seen:
            seen.add(each)
            waiting += each.args[1:]
    return False
