import gc
import weakref
from decimal import Decimal

import pytest

from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import (
    Anything,
    Flag,
    Group,
    Many,
    Temporal,
    Text,
    per_shape,
    record_of,
)
from registry.descriptions.values.validity import violation, written
from tests.certification.engine.values.shapes import PAYMENT, choice, day, field, number

VALID = {"amount": 1, "currency": "EUR", "cash": True}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"due": None, "amount": Decimal("1.500")}, ""),
        ({"amount": 5001}, "amount is above its maximum of 5000"),
        ({"amount": True}, "amount is not a number"),
        ({"amount": Decimal("NaN")}, "amount is not a finite number"),
        ({"memo": None}, "memo may not be null"),
        ({"tags": [1, Decimal("1.5")]}, "tags[1] is not a whole number"),
        ({"street": "a"}, "floor is missing"),
        ({"iban": "PL1234"}, "the value needs exactly one of iban, cash"),
        ({"other": 1}, "other is not a known field"),
    ],
)
def test_a_violation_names_its_path_and_its_rule(change, found):
    assert violation(PAYMENT, VALID | change) == found


def test_true_is_not_the_listed_number_one():
    assert (
        violation(Anything(enumeration=(1,)), True) == "the value is not one of the listed values"
    )


def test_branches_of_a_choice_may_each_have_a_field_of_one_name():
    record = record_of(choice(*(Group(members=(field("x", s),)) for s in (Flag(), number()))))
    assert [bool(violation(record, {"x": x})) for x in (True, 2, "a")] == [False, False, True]


@pytest.mark.parametrize(
    ("shape", "literal", "value"),
    [
        (Temporal(kind="date"), "2027-01-05", day("2027-01-05")),
        (Temporal(kind="date"), "soon", "soon"),
        (number(fraction_digits=0), "5", 5),
        (number(), "0.10", Decimal("0.10")),
        (number(), "1_0", "1_0"),
        (Text(), 7, "7"),
        (Text(), {"a": 1}, {"a": 1}),
        (Many(item=Flag()), "true", [True]),
        (PAYMENT, {"tags": "3", "other": "3"}, {"tags": [3], "other": "3"}),
    ],
)
def test_a_literal_takes_its_shapes_type_where_it_can(shape, literal, value):
    assert repr(typed(shape, literal)) == repr(value)


def test_scalars_are_written_as_schemas_spell_them():
    values = (True, Decimal("1E+3"), Decimal("1E-7"), Decimal("-Infinity"))
    assert list(map(written, values)) == ["true", "1000", "0.0000001", "-INF"]


def test_what_is_kept_for_a_shape_does_not_keep_the_shape_alive():
    wrapped = per_shape(lambda shape: [shape])
    shape = Text()
    assert wrapped(shape) is wrapped(shape)
    watched = weakref.ref(shape)
    del shape
    gc.collect()
    assert watched() is None
