"""Counts what each client asks of the portal, in Redis or else in memory."""

import logging
import math
import time
import unicodedata
from contextlib import suppress
from functools import cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import NamedTuple

from django.conf import settings
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

from portal.accounts.tokens import digest_of

REDIS_SECONDS = 1
REST_SECONDS = 10  # before a Redis that was away is asked again

logger = logging.getLogger(__name__)


class Allowance(NamedTuple):
    limit: str  # a key of INCOMING_LIMITS
    holder: str

    @property
    def key(self) -> tuple[str, str]:
        """The same however an e-mail address is spelt, and short whatever was typed."""
        holder = unicodedata.normalize("NFKC", self.holder).strip().casefold()
        return f"incoming.{self.limit}", digest_of(holder)


class Counters:
    """While Redis is away each web server counts for itself, so pages stay up and limited."""

    def __init__(self, redis_url: str) -> None:
        self._own = self._shared = FixedWindowRateLimiter(MemoryStorage())
        self._resting_until = 0.0
        if redis_url:
            storage = RedisStorage(
                redis_url,
                wrap_exceptions=True,
                socket_timeout=REDIS_SECONDS,
                socket_connect_timeout=REDIS_SECONDS,
            )
            self._shared = FixedWindowRateLimiter(storage)

    @property
    def limiter(self) -> FixedWindowRateLimiter:
        return self._own if time.monotonic() < self._resting_until else self._shared

    def rest(self, error: StorageError) -> None:
        logger.warning("Incoming requests are counted in memory: %r", error.storage_error)
        self._resting_until = time.monotonic() + REST_SECONDS


counters_at = cache(Counters)


def wait_for(allowance: Allowance) -> int:
    """Spends one. Gives the seconds until there is more if none was left, and else 0."""
    if not (rate := settings.INCOMING_LIMITS.get(allowance.limit)):
        return 0
    counters = counters_at(settings.REDIS_URL)
    try:
        if counters.limiter.hit(rate, *allowance.key):
            return 0
        renewal = counters.limiter.get_window_stats(rate, *allowance.key).reset_time
    except StorageError as error:
        counters.rest(error)
        return wait_for(allowance)
    return max(1, math.ceil(renewal - time.time()))


def forgive(allowance: Allowance) -> None:
    if rate := settings.INCOMING_LIMITS.get(allowance.limit):
        with suppress(StorageError):
            counters_at(settings.REDIS_URL).limiter.clear(rate, *allowance.key)


def client_at(host: str) -> str:
    """One IPv6 client has a whole /64 to choose addresses from."""
    with suppress(ValueError):
        if isinstance(address := ip_address(host), IPv6Address):
            return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host
