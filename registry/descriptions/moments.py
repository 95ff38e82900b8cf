"""Dates, times and durations, which keep their spelling and compare by meaning."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

MomentKind = Literal[
    "date", "dateTime", "time", "duration", "gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay"
]
PLAIN_DAY = re.compile(r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}")
SECONDS_IN_DAY = 86_400
SECONDS_IN_MONTH = 2_629_746  # the Gregorian mean


@dataclass(frozen=True, order=True, slots=True)
class Moment:
    """`position` counts calendar days for a date, whatever its zone, and otherwise seconds."""

    kind: MomentKind
    position: Decimal
    text: str = field(compare=False)

    def __str__(self) -> str:
        return self.text

    @classmethod
    def parse(cls, kind: MomentKind, text: str) -> "Moment":
        """Raises `ValueError` for text that is not of that kind."""
        if kind == "date" and PLAIN_DAY.fullmatch(text):  # by far the commonest, and much quicker
            return cls(kind, Decimal(date.fromisoformat(text).toordinal()), text)
        try:
            parsed = _parser(kind).fromstring(text.strip())
            if kind == "duration":
                return cls(kind, parsed.months * SECONDS_IN_MONTH + parsed.seconds, text)
            if kind == "date":
                parsed.tzinfo = None
            since = parsed.todelta()
        except OverflowError as error:
            raise ValueError(f"{text} is out of range") from error
        if kind == "date":
            return cls(kind, Decimal(since.days + 1), text)
        seconds = since.days * SECONDS_IN_DAY + since.seconds
        return cls(kind, seconds + Decimal(since.microseconds).scaleb(-6), text)

    @classmethod
    def of_day(cls, day: date) -> "Moment":
        return cls("date", Decimal(day.toordinal()), day.isoformat())

    def moved_to(self, position: Decimal) -> "Moment | None":
        return moment_at(self.kind, position)


def moment_at(kind: MomentKind, position: Decimal) -> Moment | None:
    """None where no value of this kind lies there, or for the kinds that have no arithmetic."""
    try:
        if kind == "date":
            return Moment.of_day(date.fromordinal(int(position)))
        if kind == "duration":
            return Moment.parse(kind, f"{'-' if position < 0 else ''}PT{abs(position):f}S")
        instant = datetime.min + timedelta(microseconds=int(position * 1_000_000))
    except (ValueError, OverflowError):
        return None
    if kind == "dateTime":
        return Moment(kind, position, f"{instant.isoformat()}Z")
    return Moment.parse(kind, f"{instant.time().isoformat()}Z") if kind == "time" else None


def _parser(kind: MomentKind) -> Any:
    # Importing elementpath takes longer than a whole small run, so only dates pay for it.
    from elementpath import datatypes

    return {
        "date": datatypes.Date10,
        "dateTime": datatypes.DateTime10,
        "time": datatypes.Time,
        "duration": datatypes.Duration,
        "gYear": datatypes.GregorianYear10,
        "gYearMonth": datatypes.GregorianYearMonth10,
        "gMonth": datatypes.GregorianMonth,
        "gMonthDay": datatypes.GregorianMonthDay,
        "gDay": datatypes.GregorianDay,
    }[kind]
