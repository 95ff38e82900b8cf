"""The ways in which XML Schema lets one value be written, of which a pattern may admit few."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from itertools import product

from registry.descriptions.values.moments import Moment
from registry.descriptions.values.shapes import Flag, Number, Shape, Value

MOST_DIGITS = 20
MOST_PLACES = 12
CLOCK = re.compile(r"(\d{4}-\d\d-\d\dT)?(\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[-+]\d\d:\d\d)?")
DAY = re.compile(r"\d{4}-\d\d-\d\d")
OFFSETS = sorted(range(-12 * 60, 14 * 60 + 1, 30), key=abs)
ZONES = [timezone(timedelta(minutes=each)) for each in OFFSETS]


def spellings(shape: Shape, value: Value) -> Iterator[str]:
    if isinstance(value, bool):
        yield from [str(int(value))] if isinstance(shape, Flag) else ()
    elif isinstance(shape, Number) and isinstance(value, int | Decimal):
        yield from _of_number(shape, Decimal(value))
    elif isinstance(value, Moment):
        yield from _of_moment(value)


def _of_number(shape: Number, number: Decimal) -> Iterator[str]:
    """With a sign, with zeros before or after, or with an exponent."""
    if not number.is_finite():
        return
    digits, _, fraction = format(number.copy_abs(), "f").partition(".")
    fraction = fraction.rstrip("0")
    signs = ("-",) if number < 0 else ("", "+")
    tails = [""] if shape.fraction_digits == 0 and not fraction else list(_fractions(fraction))
    for width, tail, sign in product(range(len(digits), MOST_DIGITS + 1), tails, signs):
        yield f"{sign}{digits.zfill(width)}{tail}"
    for places, letter in product(range(MOST_PLACES + 1) if shape.floating else (), "Ee"):
        if Decimal(text := format(number, f".{places}{letter}")) == number:
            yield from (text, text.replace("+", ""))


def _of_moment(moment: Moment) -> Iterator[str]:
    """With more or fewer decimals, or in another zone. A date is the same in every zone."""
    if moment.kind == "date" and (day := DAY.match(moment.text)):
        suffixes = (datetime.min.replace(tzinfo=zone).isoformat()[19:] for zone in ZONES)
        yield from (day[0] + suffix for suffix in ("", "Z", *suffixes))
    elif found := CLOCK.fullmatch(moment.text):
        tails = list(_fractions((found[3] or "").rstrip("0")))
        for (clock, zone), tail in product(_clocks(found[1], found[2], found[4]), tails):
            yield f"{clock}{tail}{zone}"


def _fractions(digits: str) -> Iterator[str]:
    for places in range(len(digits), max(len(digits), MOST_PLACES) + 1):
        yield f".{digits.ljust(places, '0')}" if places else ""


def _clocks(day: str | None, clock: str, zone: str | None) -> Iterator[tuple[str, str]]:
    yield (day or "") + clock, zone or ""
    try:
        instant = datetime.fromisoformat(f"{day or '2000-01-02T'}{clock}{zone or ''}")
        moved = [instant.astimezone(each) for each in ZONES] if zone else []
    except (ValueError, OverflowError):
        return
    for text in (each.isoformat() for each in moved if day or each.date() == instant.date()):
        start = text[0 if day else 11 : 19]
        yield start, text[19:]
        if text.endswith("+00:00"):
            yield start, "Z"
