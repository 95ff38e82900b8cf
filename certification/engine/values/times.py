"""Dates, times and durations that do not depend on today."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

from certification.engine.values.source import Source
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.moments import SECONDS_IN_DAY, Moment
from registry.descriptions.values.shapes import Temporal, Value

PLAUSIBLE = datetime(2030, 1, 15, 12)
NOTABLE = (datetime(2024, 2, 29), datetime(1999, 12, 31, 23, 59, 59))
EARLIEST_ORDINARY = datetime(2000, 1, 1)
ORDINARY_SECONDS = 37 * 365 * SECONDS_IN_DAY
FIRST_PORTABLE_YEAR = 1900
LAYOUTS = {
    "date": "%Y-%m-%d",
    "dateTime": "%Y-%m-%dT%H:%M:%S",
    "time": "%H:%M:%S",
    "gYear": "%Y",
    "gYearMonth": "%Y-%m",
    "gMonth": "--%m",
    "gMonthDay": "--%m-%d",
    "gDay": "---%d",
}
LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
DAY_OR_SECOND = {"date": timedelta(days=1), "dateTime": timedelta(seconds=1)}


class Times(Source[Temporal]):
    def fits(self, value: Value) -> bool:
        return super().fits(value) and (self._is_portable(value) or self._is_ancient())

    def landmarks(self) -> Iterator[Value]:
        shape = self.shape
        for zone in self._zones():
            yield self._moment("P1D" if shape.kind == "duration" else PLAUSIBLE, zone)
        for steps in (0, 1, 2):
            for bound, inward, exclusive in (
                (shape.minimum, 1, shape.exclusive_minimum),
                (shape.maximum, -1, shape.exclusive_maximum),
            ):
                if bound is not None and steps < 2 + exclusive:
                    yield shifted(bound, inward * steps)
        for each in ("PT1S", "P1DT2H3M4S") if shape.kind == "duration" else NOTABLE:
            yield self._moment(each, self._zones()[0])

    def ordinary(self, random: Random) -> Value:
        low, high = self.shape.minimum, self.shape.maximum
        if (bound := low or high) and random.random() < 0.7:
            span = int(high.position - low.position) if low and high else 1_000
            return shifted(bound, random.randint(0, max(span, 0)) * (1 if low else -1))
        if self.shape.kind == "duration":
            return self._moment(f"P{random.randint(1, 30)}DT{random.randint(1, 23)}H", "")
        instant = EARLIEST_ORDINARY + timedelta(seconds=random.randrange(ORDINARY_SECONDS))
        if self.shape.kind == "date" and self._zones() == ("",):
            return Moment.of_day(instant.date())
        return self._moment(instant, random.choice(self._zones()))

    def _zones(self) -> tuple[str, ...]:
        if self.shape.patterns:
            return ("", "Z", "+00:00", ".000Z", ".000")
        return ("Z",) if self.shape.needs_zone or self.shape.kind == "dateTime" else ("",)

    def _moment(self, instant: datetime | str, zone: str) -> Value:
        text = instant if isinstance(instant, str) else instant.strftime(LAYOUTS[self.shape.kind])
        return typed(self.shape, text + zone)

    def _is_portable(self, moment: Moment) -> bool:
        if not LAYOUTS.get(moment.kind, "").startswith("%Y"):
            return True
        year = moment.text.partition("-")[0].rstrip("Z")[:5]
        return len(year) == 4 and int(year) >= FIRST_PORTABLE_YEAR

    def _is_ancient(self) -> bool:
        return self.shape.maximum is not None and not self._is_portable(self.shape.maximum)


def shifted(moment: Moment, steps: int) -> Moment | None:
    """So many of its smallest units later, in the same zone; None where there is no such time."""
    text = moment.text.strip()
    try:
        if moment.kind in DAY_OR_SECOND:
            width = 10 if moment.kind == "date" else 19
            instant = datetime.fromisoformat(text[:width]) + steps * DAY_OR_SECOND[moment.kind]
            text = instant.isoformat()[:width] + text[width:]
        elif moment.kind == "time":
            instant = datetime.strptime(text[:8], LAYOUTS["time"]) + timedelta(seconds=steps)
            text = instant.strftime(LAYOUTS["time"]) + text[8:]
        else:
            text = LAST_NUMBER.sub(lambda n: str(int(n[0]) + steps).zfill(len(n[0])), text)
        return Moment.parse(moment.kind, text)
    except (ValueError, OverflowError):
        return None
