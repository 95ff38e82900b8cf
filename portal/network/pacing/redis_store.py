"""Ledgers in Redis, shared by all workers."""

import json
from dataclasses import fields
from time import monotonic
from typing import Any, cast

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from portal.network.pacing.calendar import Batch, Calendar, Slot
from portal.network.pacing.ledger import Holder, Ledger
from portal.network.pacing.store import Change, Result, StoreAway
from portal.network.pacing.terms import DAY

PREFIX = "audition:limit:"
KEPT_SECONDS = 2 * DAY
ANSWER_SECONDS = 1


class RedisStore:
    """Goes by Redis's clock, since the workers' clocks may differ."""

    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(
            url,
            socket_timeout=ANSWER_SECONDS,
            socket_connect_timeout=ANSWER_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        self._offset = 0.0

    def update(self, keys: list[str], change: Change[Result]) -> tuple[Result, float]:
        names = [PREFIX + key for key in keys]

        def attempt(pipeline: Any) -> Any:
            texts = pipeline.mget(names)
            ledgers = [_read(text) for text in texts]
            offset = self._read_clock(pipeline)
            result = change(ledgers, monotonic() - offset)
            pipeline.multi()
            for name, ledger, before in zip(names, ledgers, texts, strict=True):
                if (text := json.dumps(ledger, default=_fields).encode()) != before:
                    pipeline.set(name, text, ex=KEPT_SECONDS)
            return result, offset

        try:
            done = self._redis.transaction(attempt, *names, value_from_callable=True)
        except RedisError as error:
            raise StoreAway(str(error)) from error
        return cast(tuple[Result, float], done)

    def _read_clock(self, pipeline: Any) -> float:
        """An answer that was read late only bounds the offset, and so delays no slot."""
        asked = monotonic()
        seconds, microseconds = pipeline.time()
        theirs = seconds + microseconds / 1e6
        self._offset = offset = min(max(self._offset, asked - theirs), monotonic() - theirs)
        return float(offset)


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}


def _read(text: bytes | None) -> Ledger:
    if not text:
        return Ledger()
    kept = json.loads(text)
    slots, batches = kept["calendar"]["slots"], kept["calendar"]["batches"]
    kept["calendar"] = Calendar([*map(Slot._make, slots)], [*map(Batch._make, batches)])
    kept["holders"] = {name: Holder(**each) for name, each in kept["holders"].items()}
    return Ledger(**kept)
