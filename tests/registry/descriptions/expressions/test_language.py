from contextlib import suppress
from decimal import Decimal
from random import Random

import pytest

from registry.descriptions.expressions.nodes import Scope, unreadable
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.expressions.parser import ExpressionError, Names, parse
from registry.descriptions.values.moments import Moment

VARIABLES = {"n": 7, "none": None, "items": [1, 2], "day": Moment.parse("date", "2027-02-28")}
NAMES = Names(VARIABLES)
SCOPE = Scope(
    VARIABLES, {"limit": "10"}, {"a-b": 1, "mode": "read"}, {"rows": [{"k": 1}, {"k": 2}]}, 200
)
TRUTHS = [
    "0.1 + 0.2 = 0.3",
    "1 + 2 * 3 = 7 and -n div 2 = -3 and n mod 4 = 3 and n / 2 = 3.5",
    "false implies none.x > 1",
    "not (none < 1) and not (none >= 1) and none = null and none <> 0",
    "n == 7 && !(n != 7) || false",
    "n < params.limit and status = 200",
    "if n > 5 then 'big' else 'small' endif = 'big'",
    "2 in items and items + [3] = [1, 2, 3] and sum(result.rows.k) = 3",
    "result.rows[1].k = 2 and result.rows[5] = null and input['a-b'] = 1",
    "day + 1 = '2027-03-01' and day > '2027-01-31'",
    r"matches('ab12', '[a-z]+\d+') and not matches('ab12!', '\w+')",
    "min(3, n) = 3 and max(items) = 2 and abs(-2) = 2 and size('it''s') = 4",
    "mode = \u2018read\u2019 and mode = \u201cread\u201d",
    "self.n@pre = n and mode = Mode::read and mode = #read",
    "items->notEmpty() and none->isEmpty() and none.oclIsUndefined() and items->first() = 1",
    "Set{1, 2}->includes(2) and items->excludes(3) and (true xor false)",
]


@pytest.mark.parametrize("text", TRUTHS)
def test_an_expression_holds_and_so_does_its_printed_form(text):
    node = parse(text, NAMES)
    again = parse(str(node), NAMES)
    assert node.evaluate(SCOPE) is again.evaluate(SCOPE) is True
    assert parse(f"not ({text})", NAMES).evaluate(SCOPE) is False


@pytest.mark.parametrize(
    "text", ["none + 1 = 2", "n / 0 = 1", "n and true", "mode < 1", "items * 2"]
)
def test_what_has_no_value_is_neither_true_nor_false(text):
    with pytest.raises(Undefined):
        parse(text, NAMES).holds(SCOPE)


def test_an_unreadable_condition_names_its_place():
    with pytest.raises(Undefined, match=r"m\.uml:4: odd"):
        parse(f"not {unreadable('m.uml:4: odd')}", NAMES).holds(SCOPE)


def test_floating_answers_are_compared_leniently():
    node, third = parse("result = 1 / 3", NAMES), Decimal("0.33333334")
    assert node.holds(Scope(result=third, rounded=True))
    assert not node.holds(Scope(result=third))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sise(items)", "Did you mean 'size'"),
        ("self.item", "no variable 'item'. Did you mean 'items'"),
        ("n >", "ends too soon"),
        ("n ? 1", r"from '\? 1' on"),
        ("matches(n, '(')", "is not a pattern"),
        ("-(" * 99 + "n" + ")" * 99, "nested at most 60 deep"),
        ("n" * 10_001, "at most 10,000 characters"),
    ],
    ids=range(7),
)
def test_a_slip_is_explained(text, message):
    with pytest.raises(ExpressionError, match=message):
        parse(text, NAMES)


def test_no_mangled_expression_ends_in_a_traceback():
    random, words, parsed = Random(1), " ".join(TRUTHS).split(), 0
    for _ in range(3_000):
        parts = random.choice(TRUTHS).split()
        for _ in range(random.randint(1, 2)):
            parts[random.randrange(len(parts))] = random.choice(words)[: random.randint(1, 30)]
        with suppress(ExpressionError, Undefined):
            node = parse(" ".join(parts), NAMES)
            parsed += 1
            node.evaluate(SCOPE)
    assert parsed > 100
