import struct
from decimal import Decimal
from random import Random

import pytest
from jsonschema_rs import is_valid

from certification.engine.values.valid import NoValue, draw, edges, simplest
from registry.descriptions.values.shapes import Group, Many, Record, Temporal, Text, record_of
from registry.descriptions.values.validity import violation
from tests.certification.engine.values.shapes import (
    PAYMENT,
    TREE,
    VARIED,
    day,
    field,
    matching,
    number,
)


def draws(shape, count=150, seed=1):
    random = Random(seed)
    return [draw(shape, random) for _ in range(count)]


def test_the_simplest_record_has_only_what_is_required():
    assert simplest(PAYMENT) == {"amount": 1, "currency": "EUR", "iban": "AA1111"}


@pytest.mark.parametrize(
    ("shape", "value"),
    [
        (Text(), "a"),
        (Text(min_length=3), "aaa"),
        (number(10, 20), 10),
        (number(high=-5), -5),
        (Temporal(kind="date"), day("2030-01-15")),
        (
            Temporal(kind="date", minimum=day("2040-01-01"), exclusive_minimum=True),
            day("2040-01-02"),
        ),
        (Text(max_length=3, examples=("too long", "Ada")), "Ada"),
        (Many(item=Text()), ["a"]),
    ],
)
def test_the_simplest_value_is_a_valid_example_or_the_plainest_one(shape, value):
    assert simplest(shape) == value


def test_an_example_of_a_record_gains_the_required_fields_that_it_lacks():
    record = record_of(field("id"), field("name", required=False))
    record.examples = ({"name": "Ada"},)
    assert simplest(record) == {"id": "a", "name": "Ada"}


@pytest.mark.parametrize("name", VARIED)
def test_every_value_fits_its_shape_and_they_vary(name):
    shape = VARIED[name]
    values = [simplest(shape), *edges(shape), *draws(shape)]
    assert [value for value in values if violation(shape, value)] == []
    assert len(set(map(repr, values))) > 3


def test_the_same_seed_gives_the_same_values():
    assert draws(PAYMENT) == draws(PAYMENT) != draws(PAYMENT, seed=2)


def test_the_edges_of_a_number_are_its_bounds_and_one_step_inside():
    found = edges(PAYMENT.fields["amount"].shape)
    assert found[:5] == [1, Decimal("0.01"), 5000, Decimal("0.02"), Decimal("4999.99")]


def test_draws_reach_the_bounds_and_unusual_text():
    texts = draws(Text(min_length=2, max_length=30))
    assert {2, 3, 29, 30} <= set(map(len, texts))
    assert any("<&>" in text for text in texts)
    assert any(not text.isascii() for text in texts)
    assert "a  b" in texts
    assert all(text == text.strip() and text.isprintable() for text in texts)


@pytest.mark.parametrize("name", ["uuid", "email", "uri", "hostname", "ipv4", "ipv6"])
def test_text_of_a_format_satisfies_an_independent_validator(name):
    texts = draws(Text(format=name, max_length=300))
    assert [t for t in texts if not is_valid({"format": name}, t, validate_formats=True)] == []


def test_floats_survive_single_precision():
    for value in draws(number("-3.4028235E+38", "3.4028235E+38", floating=True)):
        assert struct.unpack("f", struct.pack("f", value))[0] == value


def test_huge_maxima_and_wide_recursive_records_give_small_messages():
    text = Text(max_length=2**31)
    wide = Record(
        read_content=lambda: Group(
            members=tuple(
                field(f"f{n}", Many(item=wide if n % 2 else text, max_items=99_999), required=False)
                for n in range(500)
            )
        )
    )
    assert max(len(repr(value)) for value in draws(wide, 40)) < 8_000


def test_no_id_is_used_twice_in_a_message():
    def leaves(tree):
        return (
            [tree["leaf"]] if "leaf" in tree else [x for b in tree["branches"] for x in leaves(b)]
        )

    for tree in draws(TREE, 40):
        assert len(set(leaves(tree))) == len(leaves(tree))


def test_a_reference_names_an_id_of_its_message():
    record = record_of(field("id", Text(format="ID")), field("ref", Text(format="IDREF")))
    assert all(each["id"] == each["ref"] for each in draws(record, 20))


def test_a_pattern_that_backtracks_is_not_fed_a_long_near_miss():
    shape = matching(r"^([a-z0-9]+[.]?)*@x$", max_length=200)
    assert 200 in set(map(len, edges(shape)))


ENDLESS = Record(read_content=lambda: Group(members=(field("next", ENDLESS),)))


@pytest.mark.parametrize("shape", [number(2, 1), matching("^a$", "^b$"), ENDLESS])
def test_a_shape_without_values_says_so(shape):
    with pytest.raises(NoValue):
        simplest(shape)
    with pytest.raises(NoValue):
        draw(shape, Random(1))
