"""Whether the web servers answered throughout a run.

A service that cannot reach its proxy fails its calls, and the run would blame it. So each web
server shows in Redis its spell of unbroken service, and a Redis that is emptied ends them all.
"""

import asyncio
from contextlib import suppress
from time import sleep, time
from typing import NamedTuple
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from redis import RedisError

from certification.runs.conduct import stopping
from portal.outages import NotYet, Outage

KEY = "web-spells"
BEAT_SECONDS = 1
LONGEST_SILENCE = 8
KEPT_SECONDS = 60  # runs look far more often
LOOK_SECONDS = 0.1


class Spell(NamedTuple):
    first: float
    last: float


class Attendance:
    """One web server's spells."""

    name = ""

    def end(self) -> None:
        self.name = ""

    def prolong(self) -> None:
        """Of two servers that write at once, one loses a beat, which its next makes good."""
        now = time()
        spells = {name: each for name, each in _spells().items() if each.last > now - KEPT_SECONDS}
        name, own = self.name, spells.get(self.name)
        if own is None or own.last < now - LONGEST_SILENCE:
            name = self.name = uuid4().hex
        spells[name] = Spell(spells.get(name, Spell(now, now)).first, now)
        cache.set(KEY, spells, KEPT_SECONDS)


_own = Attendance()


async def beat() -> None:
    """Called each second by a web server's own loop, for as long as it takes requests."""
    if settings.REDIS_URL:
        with suppress(RedisError):
            await asyncio.to_thread(_own.prolong)


def end_spell() -> None:
    """This web server has failed a caller."""
    _own.end()


class Witness:
    """Raises `Outage` where a call may have gone unanswered. Embedded, a kill ends the run too."""

    def __init__(self) -> None:
        self._began = time()
        try:
            self.check()
        except (Outage, RedisError) as error:
            raise NotYet("the portal's web server, which carries its proxies") from error

    def check(self) -> None:
        self._heard_until()

    def confirm(self) -> None:
        """Waits for each web server's next beat."""
        ended = time()
        while self._heard_until() < ended:
            sleep(LOOK_SECONDS)

    def _heard_until(self) -> float:
        if not settings.REDIS_URL:
            if stopping.is_set():
                raise Outage("the portal is stopping")
            return time()
        spells = [each for each in _spells().values() if each.last > self._began - 2 * BEAT_SECONDS]
        if not any(each.first <= self._began for each in spells):
            raise Outage("no web server has been answering since the run began")
        if (heard := min(each.last for each in spells)) < time() - LONGEST_SILENCE:
            raise Outage("a web server stopped answering")
        return heard


def _spells() -> dict[str, Spell]:
    spells: dict[str, Spell] = cache.get(KEY, {})
    return spells
