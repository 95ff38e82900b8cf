"""How long a service asks its callers to stay away."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from portal.network.messages import Response
from portal.network.pacing.terms import DAY

OVERLOADED = (429, 503)
UNSAID_PAUSE = 0.25


def pause_asked(response: Response, unsaid: float = UNSAID_PAUSE) -> float:
    """In seconds, a day at most. `Retry-After` is a number of them or a date."""
    if response.status not in OVERLOADED:
        return 0.0
    asked = response.header("Retry-After") or ""
    if asked.isascii() and asked.replace(".", "", 1).isdecimal():
        return min(float(asked), DAY)
    if not (until := _moment(asked)):
        return unsaid
    # By the service's own clock, which may be wrong.
    now = _moment(response.header("Date") or "") or datetime.now(UTC)
    return min(max((until - now).total_seconds(), unsaid), DAY)


def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
