from decimal import Decimal
from itertools import product
from random import Random

from certification.engine.values.partitions import partitions
from certification.engine.values.valid import simplest
from registry.descriptions.values.validity import violation
from tests.certification.engine.values.shapes import PAYMENT, TREE, day

MESSAGES = list(partitions(PAYMENT, Random(1)))


def taken(name, messages=MESSAGES):
    return [message.get(name, "absent") for message in messages]


def test_the_simplest_comes_first_and_then_everything_present():
    assert MESSAGES[0] == simplest(PAYMENT)
    assert MESSAGES[1].keys() == PAYMENT.fields.keys() - {"cash"}


def test_all_are_valid_and_none_repeats():
    assert [violation(PAYMENT, each) for each in MESSAGES] == [""] * len(MESSAGES)
    assert len(set(map(repr, MESSAGES))) == len(MESSAGES)


def test_a_few_messages_take_every_option():
    early = MESSAGES[:14]
    assert {Decimal("0.01"), 5000} <= set(taken("amount", early))
    assert set(taken("currency", early)) == {"EUR", "PLN", "USD"}
    assert {"absent", None, day("2031-12-31")} <= set(taken("due", early))
    assert set(taken("cash", early)) == {"absent", True, False}
    assert {len(each["tags"]) for each in early if "tags" in each} == {0, 1, 2, 3}


def test_later_messages_take_every_pair():
    pairs = set(zip(taken("currency"), taken("cash"), strict=True))
    assert pairs == set(product(("EUR", "PLN", "USD"), ("absent", True, False)))


def test_a_recursive_record_has_finitely_many():
    assert {tuple(each) for each in partitions(TREE, Random(1))} == {("leaf",), ("branches",)}
