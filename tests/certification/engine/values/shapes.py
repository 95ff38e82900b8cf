"""Shapes that several tests share."""

import re
from decimal import Decimal

from registry.descriptions.values.moments import Moment
from registry.descriptions.values.shapes import (
    Field,
    Flag,
    Group,
    Many,
    Number,
    OneOf,
    Record,
    Temporal,
    Text,
    record_of,
)


def matching(*patterns, **rules):
    return Text(patterns=tuple(map(re.compile, patterns)), **rules)


def number(low=None, high=None, **rules):
    low, high = (None if end is None else Decimal(end) for end in (low, high))
    return Number(minimum=low, maximum=high, **rules)


def day(text):
    return Moment.parse("date", text)


def field(name, shape=None, **rules):
    return Field(name=name, shape=shape or Text(), **rules)


def choice(*members, **rules):
    return Group(kind="choice", members=members, **rules)


TREE = Record(
    read_content=lambda: Group(
        members=(
            choice(
                field("branches", Many(item=TREE, min_items=2)), field("leaf", Text(format="ID"))
            ),
        )
    )
)
PAYMENT = record_of(
    field("amount", number("0.01", 5000, fraction_digits=2)),
    field("currency", Text(enumeration=("EUR", "PLN", "USD"))),
    field("memo", Text(min_length=1, max_length=8), required=False),
    field("due", Temporal(kind="date", maximum=day("2031-12-31")), required=False, nullable=True),
    choice(field("iban", matching(r"^[A-Z]{2}\d{4}$")), field("cash", Flag())),
    field(
        "tags", Many(item=number(1, 9, fraction_digits=0), max_items=3, unique=True), required=False
    ),
    Group(required=False, members=(field("street"), field("floor", number(0, 20)))),
)
VARIED = {
    "payment": PAYMENT,
    "tree": TREE,
    "narrow range": number("0.001", "0.002", exclusive_minimum=True, exclusive_maximum=True),
    "negative": number(high=-5, fraction_digits=0),
    "whole multiple": number(10, 100, fraction_digits=0, multiple_of=Decimal("2.5")),
    "few digits": number(1000, total_digits=5, fraction_digits=2),
    "patterned number": Number(fraction_digits=0, patterns=(re.compile(r"^[1-9]\d{5}$"),)),
    "patterned date": Temporal(kind="date", patterns=(re.compile(r"^19\d\d-0[1-9]-1\d$"),)),
    "two patterns": matching(r"^[a-f0-9]+$", r"^\d.*[a-f]$", min_length=6, max_length=6),
    "password": matching(r"^(?=.*[A-Z])(?=.*\d)\w{8,}$"),
    "back reference": matching(r"^([a-z]{2})-\1$"),
    "cyrillic": matching("^[\u0410-\u042f]{3}$"),
    "binary": Text(format="base64Binary", min_length=4, max_length=5),
    "union": OneOf(read_alternatives=lambda: (Flag(), number(1, 2))),
    **{kind: Temporal(kind=kind) for kind in ("time", "duration", "gYear", "gMonthDay", "gDay")},
}
