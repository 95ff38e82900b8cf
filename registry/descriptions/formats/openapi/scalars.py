"""The shape of a number, a text or a date, from all the schemas that apply to it."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

from registry.descriptions.formats.openapi.keywords import HINTED_FORMAT, TYPED_PATTERN, Schema
from registry.descriptions.formats.openapi.kinds import JsonNumber, JsonTemporal, JsonText
from registry.descriptions.formats.openapi.patterns import for_python
from registry.descriptions.values.moments import MomentKind
from registry.descriptions.values.searching import finds

ZONELESS_DATE = len("2030-01-15")
LONGEST_MOMENT = 100
MOMENTS: dict[str, MomentKind] = {
    "date": "date",
    "date-time": "dateTime",
    "time": "time",
    "duration": "duration",
}
# A format is taken at its word only if the other rules admit one of its spellings.
SPELLINGS = {
    "date": ("2030-01-15",),
    "date-time": ("2030-01-15T12:00:00Z", "2030-01-15T12:00:00+00:00", "2030-01-15T12:00:00.000Z"),
    "time": ("12:00:00Z",),
    "duration": ("P1D",),
    "uuid": ("00000000-0000-4000-8000-000000000001",),
    "email": ("a@example.com",),
    "uri": ("https://example.com/a",),
    "ipv4": ("192.0.2.1",),
    "ipv6": ("2001:db8::1",),
}


def all_of(parts: list[Schema], key: str) -> list[Any]:
    return [part[key] for part in parts if key in part]


def number_of(parts: list[Schema], whole: bool) -> JsonNumber:
    low = max(_bounds(parts, "minimum", "exclusiveMinimum", 1), default=None)
    high = min(_bounds(parts, "maximum", "exclusiveMaximum", -1), default=None)
    steps = [Decimal(each) for each in all_of(parts, "multipleOf")]
    return JsonNumber(
        minimum=low[0] if low else None,
        maximum=high[0] if high else None,
        exclusive_minimum=bool(low and low[1]),
        exclusive_maximum=bool(high and high[1]),
        fraction_digits=0 if whole else None,
        multiple_of=reduce(_common_multiple, steps) if steps else None,
        floating=not whole and not {"float", "double"}.isdisjoint(all_of(parts, "format")),
    )


def text_of(parts: list[Schema]) -> JsonText | JsonTemporal:
    name = next(iter(all_of(parts, "format") + all_of(parts, HINTED_FORMAT)), "")
    if "base64" in all_of(parts, "contentEncoding"):
        name = "byte"
    patterns = tuple(filter(None, map(for_python, all_of(parts, TYPED_PATTERN))))
    least = max(all_of(parts, "minLength"), default=0)
    most = min(all_of(parts, "maxLength"), default=None)
    spellings = (each for each in SPELLINGS.get(name, ()) if len(each) <= (most or len(each)))
    is_possible = any(all(finds(pattern, each) for pattern in patterns) for each in spellings)
    if all_of(parts, "enum") or all_of(parts, "const") or (name in SPELLINGS and not is_possible):
        name = ""
    if name not in MOMENTS:
        return JsonText(format=name, min_length=least, max_length=most, patterns=patterns)
    kind = MOMENTS[name]
    lengths = range(least, (ZONELESS_DATE if kind == "date" else most or LONGEST_MOMENT) + 1)
    return JsonTemporal(
        kind=kind,
        patterns=patterns,
        needs_zone=kind in ("dateTime", "time"),
        admits=(lambda moment: len(moment.text) in lengths) if patterns else None,
    )


def _bounds(
    parts: list[Schema], inclusive: str, exclusive: str, inward: int
) -> Iterator[tuple[Decimal, int]]:
    yield from ((Decimal(each), 0) for each in all_of(parts, inclusive))
    yield from ((Decimal(each), inward) for each in all_of(parts, exclusive))


def _common_multiple(one: Decimal, other: Decimal) -> Decimal:
    return one * (Fraction(one) / Fraction(other)).denominator
