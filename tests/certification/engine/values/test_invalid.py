from copy import deepcopy
from decimal import Decimal
from random import Random

import pytest

from certification.engine.values.invalid import broken
from certification.engine.values.valid import simplest
from registry.descriptions.values.shapes import Flag, OneOf, Text, record_of
from registry.descriptions.values.validity import violation
from tests.certification.engine.values.shapes import PAYMENT, day, field, number

VALID = simplest(PAYMENT)


def variations(record=PAYMENT):
    return list(broken(record, simplest(record), Random(1)))


@pytest.mark.parametrize(
    ("phrase", "change"),
    [
        ("amount above its maximum of 5000", {"amount": Decimal("5000.01")}),
        ("amount below its minimum of 0.01", {"amount": 0}),
        ("amount with more than 2 fraction digits", {"amount": Decimal("1.005")}),
        ("amount as text, not a number", {"amount": "abc"}),
        ("amount null, though it may not be", {"amount": None}),
        ("currency outside its listed values", {"currency": "unlisted"}),
        ("memo longer than its maximum length of 8", {"memo": "a" * 9}),
        ("due above its maximum of 2031-12-31", {"due": day("2032-01-01")}),
        ("tags with the same item twice", {"tags": [1, 1]}),
        ("tags[0] above its maximum of 9", {"tags": [10]}),
        ("floor below its minimum of 0", {"street": "a", "floor": Decimal("-0.01")}),
        ("cash together with iban, though only one may be given", {"cash": True}),
    ],
)
def test_one_rule_is_broken_and_the_rest_is_left_valid(phrase, change):
    assert {each.phrase: each.inputs for each in variations()}[phrase] == VALID | change


def test_reaching_the_other_side_of_a_choice_removes_the_first():
    found = next(each for each in variations() if (each.path, each.rule) == ("cash", "type"))
    assert found.inputs == {"amount": 1, "currency": "EUR", "cash": "maybe"}


def test_each_is_invalid_and_the_given_inputs_stay_as_they_were():
    inputs = deepcopy(VALID)
    assert all(violation(PAYMENT, each.inputs) for each in broken(PAYMENT, inputs, Random(1)))
    assert inputs == VALID


def test_every_bound_comes_before_any_wrong_type():
    rules = [each.rule for each in variations()]
    assert {"maximum", "minimum", "required"}.isdisjoint(rules[rules.index("type") :])


def test_what_another_alternative_admits_is_not_offered():
    either = OneOf(read_alternatives=lambda: (number(0, 5), Flag(), Text()))
    assert "type" not in {each.rule for each in variations(record_of(field("x", either)))}
