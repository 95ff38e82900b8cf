"""Dates, times and durations, which keep their spelling and compare by meaning."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

MomentKind = Literal[
    "date", "dateTime", "time", "duration", "gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay"
]
DAY = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
CLOCK = r"([01][0-9]|2[0-3]):[0-9]{2}:[0-9]{2}(\.[0-9]{1,6})?"
ZONE = "(Z|[+-](0[0-9]|1[0-3]):[0-5][0-9])?"
# The spellings that `datetime` reads just as XML Schema does, which are nearly all that occur.
COMMON = {"date": re.compile(DAY), "dateTime": re.compile(f"{DAY}T{CLOCK}{ZONE}")}
FIRST_INSTANT = datetime.min.replace(tzinfo=UTC)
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
        try:
            if kind == "duration":
                parsed = _parser(kind).fromstring(text.strip())
                return cls(kind, parsed.months * SECONDS_IN_MONTH + parsed.seconds, text)
            since = _since_year_one(kind, text)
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


def _since_year_one(kind: MomentKind, text: str) -> timedelta:
    if kind in COMMON and COMMON[kind].fullmatch(text):
        instant = datetime.fromisoformat(text)
        return instant - (FIRST_INSTANT if instant.tzinfo else datetime.min)
    parsed = _parser(kind).fromstring(text.strip())
    if kind == "date":
        parsed.tzinfo = None
    since: timedelta = parsed.todelta()
    return since


def _parser(kind: MomentKind) -> Any:
    # Importing elementpath takes longer than a whole small run, so only rare spellings pay.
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
