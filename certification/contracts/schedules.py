"""When checks are due. `phase` is any large number: equal ones coincide, and others spread out."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from django.core.exceptions import ValidationError

from registry.descriptions.formats.agreements.model import DAY, span_text
from registry.descriptions.problems import did_you_mean

SHORTEST, LONGEST = 10, 31 * DAY
CRON_FIELDS = 5
CRON_SPREAD = 60
CATCHING_UP = 600  # the seconds over which checks that were missed are spread
LOOK_AHEAD = 200


@dataclass(frozen=True)
class Schedule:
    """By `cron` in `time_zone` where there is one, and else every `interval` seconds."""

    interval: int
    cron: str = ""
    time_zone: str = "UTC"

    def __str__(self) -> str:
        if not self.cron:
            return f"Every {span_text(self.interval)}"
        return f"{self._times(datetime.now(UTC)).explain()} ({self.time_zone})"

    def after(self, moment: datetime, phase: int) -> datetime:
        if self.cron:
            offset = timedelta(seconds=phase % CRON_SPREAD)
            return next(self._times(moment - offset)).astimezone(UTC) + offset
        slots = (moment.timestamp() - phase) // self.interval + 1
        return datetime.fromtimestamp(slots * self.interval + phase, UTC)

    def spread(self, phase: int) -> timedelta:
        """How long after downtime its one late check comes."""
        return timedelta(seconds=phase % min(self.interval, CATCHING_UP))

    def _times(self, moment: datetime) -> CronSim:
        return CronSim(self.cron, moment.astimezone(ZoneInfo(self.time_zone)))


def schedule_of(interval: int | None, cron: str, time_zone: str) -> Schedule:
    """Raises `ValidationError`. A cron schedule's `interval` is its shortest pause."""
    if time_zone not in (zones := available_timezones()):
        hint = did_you_mean(time_zone, zones) or " Write it like Europe/Rome."
        raise ValidationError({"time_zone": f"There is no time zone '{time_zone}'.{hint}"})
    if cron := " ".join(cron.split()):
        return Schedule(_shortest_pause(cron), cron, time_zone)
    if not (interval and SHORTEST <= interval <= LONGEST):
        message = f"Check every {SHORTEST} s to {span_text(LONGEST)}, or give a cron expression."
        raise ValidationError({"interval": message})
    return Schedule(interval, "", time_zone)


def _shortest_pause(cron: str) -> int:
    advice = "Give minute, hour, day, month and weekday, such as '*/15 8-18 * * MON-FRI'."
    if len(cron.split()) != CRON_FIELDS:
        raise ValidationError({"cron": advice})
    try:
        times = list(islice(CronSim(cron, datetime.now(UTC)), LOOK_AHEAD))
    except CronSimError as error:
        raise ValidationError({"cron": f"{error}. {advice}"}) from error
    if len(times) < 2:
        raise ValidationError({"cron": f"That time never comes. {advice}"})
    return int(min(later - earlier for earlier, later in pairwise(times)).total_seconds())
