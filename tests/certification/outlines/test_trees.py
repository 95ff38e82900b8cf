import re
from decimal import Decimal

import pytest

from certification.outlines.facets import limits_of
from certification.outlines.trees import MOST_ROWS, tree_of
from registry.descriptions.values.shapes import Field, Flag, Group, Many, Number, Text, record_of


@pytest.mark.parametrize(
    ("shape", "limits"),
    [
        (Text(), []),
        (Text(min_length=1), ["at least 1 character"]),
        (Text(format="hexBinary", min_length=4, max_length=4), ["exactly 4 bytes"]),
        (Text(enumeration=("a", "b", "")), ["one of a, b or empty"]),
        (Text(patterns=(re.compile(r"^(?:[A-Z]{2})\Z"),)), ["matching [A-Z]{2}"]),
        (
            Number(minimum=Decimal(0), exclusive_minimum=True, fraction_digits=2),
            ["above 0", "at most 2 decimal places"],
        ),
        (
            Many(item=Text(max_length=3), max_items=5),
            ["at most 5 items", "each at most 3 characters"],
        ),
    ],
)
def test_limits_are_told_in_plain_words(shape, limits):
    assert limits_of(shape) == limits


def test_a_choice_is_a_row_of_its_own():
    card, cash = (Field(name=name, shape=Flag()) for name in ("card", "cash"))
    [choice] = tree_of(record_of(Group(kind="choice", members=(card, cash)))).rows
    assert (choice.type, [row.name for row in choice.rows]) == ("exactly one of", ["card", "cash"])


def test_a_type_that_multiplies_is_cut_and_says_so():
    def rows(row):
        return [row, *(each for child in row.rows for each in rows(child))]

    shape = Flag()
    for _ in range(40):
        shape = record_of(*(Field(name=name, shape=shape) for name in "abc"))
    found = rows(tree_of(shape))
    assert len(found) <= MOST_ROWS + 3
    assert all(row.rows or row.cut for row in found)
