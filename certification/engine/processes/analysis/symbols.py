"""The unknowns of z3 that stand for one node of a message, and what its schema says of them."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import z3

from certification.engine.processes.analysis.terms import Spot
from certification.engine.processes.messages import plain
from certification.engine.processes.running.evaluating import TRUE, number_of
from certification.engine.processes.running.trees import text_of
from certification.engine.values.valid import NoValue, draw, edges
from registry.descriptions.expressions.terms import Formula
from registry.descriptions.values.shapes import Flag, Many, Number, Shape, Text, Value, per_shape

LARGEST_PLAIN = 10**9  # libxml2 writes larger numbers with an exponent
ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
DRAWS = 8
MOST_ITEMS = 50


class Numeric(NamedTuple):
    is_nan: Formula
    value: Formula


def numeric(number: float | Decimal | int, context: z3.Context) -> Numeric:
    if not math.isfinite(number):
        is_nan = z3.BoolVal(math.isnan(number), context)
        return Numeric(is_nan, z3.RealVal(10**309 * (1 if number > 0 else -1), context))
    return Numeric(z3.BoolVal(False, context), z3.RealVal(str(Fraction(str(number))), context))


def spelling(number: Numeric, is_plain: Formula) -> Formula:
    """Exact for small whole numbers, and otherwise any text."""
    value = number.value
    is_small = z3.And(z3.Not(number.is_nan), z3.IsInt(value), value >= 0, value < LARGEST_PLAIN)
    other = z3.FreshConst(z3.StringSort(value.ctx))
    return z3.If(z3.And(is_plain, is_small), z3.IntToStr(z3.ToInt(value)), other)


@per_shape
def candidates(shape: Shape) -> list[Value]:
    """Valid values, for where the solver does not know the schema's patterns and formats."""
    random = Random(0)
    try:
        found = [*edges(shape), *(draw(shape, random) for _ in range(DRAWS))]
    except NoValue:
        return []
    texts = (plain(each) for each in found if not isinstance(each, dict | list | None))
    return [each for each in dict.fromkeys(texts) if len(str(each)) < 100 and str(each).isascii()]


class Symbols:
    """Each is made when a formula first needs it."""

    def __init__(self, spot: Spot, context: z3.Context) -> None:
        self.spot, self.shape, self.context = spot, spot.shape, context
        self._name = f"{spot.origin}{spot.path}"
        declared = spot.declared
        may_be_empty = declared and (declared.nillable or declared.default is not None)
        self.is_empty = self._bool("empty") if may_be_empty else z3.BoolVal(False, context)
        self.is_plain = self._bool("plain")

    def _bool(self, what: str) -> Formula:
        return z3.Bool(f"{self._name} {what}", self.context)

    def uses(self, view: str) -> bool:
        return view in vars(self)

    @cached_property
    def amount(self) -> Formula:
        """How many elements of its name its parent has."""
        return z3.Int(f"{self.spot.origin}{self.spot.path[:-1]} count", self.context)

    @cached_property
    def is_there(self) -> Formula:
        if isinstance(index := self.spot.path[-1], int):
            return self.amount > index
        return self._bool("there") if self.spot.is_optional else z3.BoolVal(True, self.context)

    @cached_property
    def truth(self) -> Formula:
        return self._bool("truth")

    @cached_property
    def number(self) -> Numeric:
        shape = self.shape
        if isinstance(shape, Flag):
            return Numeric(self.is_plain, z3.ToReal(z3.If(self.truth, 1, 0)))
        is_whole = isinstance(shape, Number) and shape.fraction_digits == 0
        value = (z3.Int if is_whole else z3.Real)(f"{self._name} number", self.context)
        is_finite = isinstance(shape, Number) and not shape.floating
        is_nan = z3.BoolVal(False, self.context) if is_finite else self._bool("nan")
        return Numeric(is_nan, z3.ToReal(value) if is_whole else value)

    @cached_property
    def text(self) -> Formula:
        if isinstance(self.shape, Flag):
            words = [z3.StringVal(each, self.context) for each in ("true", "false", "1", "0")]
            return z3.If(
                self.is_plain, z3.If(self.truth, *words[:2]), z3.If(self.truth, *words[2:])
            )
        if isinstance(self.shape, Number):
            return spelling(self.number, self.is_plain)
        return z3.String(f"{self._name} text", self.context)

    def equals(self, value: Value) -> Formula:
        text, facts = text_of(value), [z3.BoolVal(True, self.context)]
        if isinstance(self.shape, Flag):
            return z3.And(self.truth == (text in TRUE), self.is_plain == text.isalpha())
        if self.uses("number"):
            known = numeric(number_of(text), self.context)
            same = z3.Or(known.is_nan, self.number.value == known.value)
            facts += [self.number.is_nan == known.is_nan, same]
        if self.uses("text") and not isinstance(self.shape, Number):
            facts.append(self.text == z3.StringVal(text, self.context))
        return z3.And(facts)

    def limits(self) -> list[Formula]:
        shape, found = self.shape, []
        if self.uses("amount") and self.spot.declared:
            many = self.spot.declared.shape
            assert isinstance(many, Many)
            found.append(self.amount >= (0 if self.spot.is_optional else many.min_items))
            found += [self.amount <= many.max_items] if many.max_items is not None else []
        if shape.enumeration and isinstance(shape, Text | Number):
            found.append(z3.Or([self.equals(plain(each)) for each in shape.enumeration]))
        if isinstance(shape, Number) and self.uses("number"):
            found += self._bounds(shape)
        if isinstance(shape, Text) and self.uses("text") and "Binary" not in shape.format:
            found.append(z3.Length(self.text) >= shape.min_length)
            found += [z3.Length(self.text) <= shape.max_length] if shape.max_length else []
        return found

    def _bounds(self, shape: Number) -> list[Formula]:
        value, found = self.number.value, []
        if shape.minimum is not None:
            low = numeric(shape.minimum, self.context).value
            found.append(value > low if shape.exclusive_minimum else value >= low)
        if shape.maximum is not None:
            high = numeric(shape.maximum, self.context).value
            found.append(value < high if shape.exclusive_maximum else value <= high)
        if shape.fraction_digits:
            found.append(z3.IsInt(value * 10 ** min(shape.fraction_digits, 30)))
        return found

    def wishes(self, is_there: bool, amount: int, value: Value) -> list[tuple[int, Formula]]:
        """What a solution should keep to if it can. Those of the lowest rank give way first."""
        found = [(9, z3.Not(self.is_empty)), (8, self.is_plain)]
        if self.uses("amount"):
            found += [(3, self.amount == amount), (4, self.amount <= amount + 1)]
            found += [(9, self.amount <= MOST_ITEMS)]
        elif self.uses("is_there"):
            found.append((3, self.is_there == is_there))
        if not any(map(self.uses, ("truth", "number", "text"))):
            return found
        found += [(1, self.equals(value))] if value is not None else []
        if self.uses("number") and not isinstance(self.shape, Flag):
            number = self.number.value
            found += [(7, z3.Not(self.number.is_nan))] * isinstance(self.shape, Number)
            found += [(2, number > 0), (2, z3.IsInt(number)), (6, z3.IsInt(number * 100))]
        is_known_whole = isinstance(self.shape, Flag | Number) and not self.shape.patterns
        if not is_known_whole and (known := candidates(self.shape)):
            found.append((5, z3.Or([self.equals(each) for each in known])))
        return found

    def value_in(self, model: z3.ModelRef, current: Value) -> Value:
        def evaluated(formula: Formula) -> Any:
            return model.eval(formula, model_completion=True)

        if not any(map(self.uses, ("truth", "number", "text"))):
            return current
        if evaluated(self.is_empty):
            return None if self.spot.declared and self.spot.declared.nillable else ""
        if isinstance(self.shape, Flag):
            truth = bool(evaluated(self.truth))
            return truth if evaluated(self.is_plain) else str(int(truth))
        known = [current] * (current is not None) + candidates(self.shape)
        for each in known:
            if evaluated(self.equals(each)):
                return each
        if self.uses("number") and not evaluated(self.number.is_nan):
            found = evaluated(self.number.value)
            exact = (found if z3.is_rational_value(found) else found.approx(15)).as_fraction()
            return int(exact) if exact.denominator == 1 else text_of(float(exact))
        if isinstance(self.shape, Number) or not self.uses("text"):
            return "NaN"
        return _readable(evaluated(self.text).as_string())


def _readable(spelled: str) -> str:
    """z3 escapes what is not ASCII, and fills a free place with any character at all."""
    text = ESCAPE.sub(lambda found: chr(int(found[1], 16)), spelled)
    return "".join(each if each.isprintable() else "a" for each in text)
