"""Ledgers in Redis, shared by all workers."""

import json
from dataclasses import asdict
from time import monotonic
from typing import Any, cast

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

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

    def update(self, keys: list[str], change: Change[Result]) -> tuple[Result, float]:
        names = [PREFIX + key for key in keys]

        def attempt(pipeline: Any) -> Any:
            texts = pipeline.mget(names)
            seconds, microseconds = pipeline.time()
            now = seconds + microseconds / 1e6
            offset = monotonic() - now
            ledgers = [_read(text) for text in texts]
            result = change(ledgers, now)
            pipeline.multi()
            for name, ledger, before in zip(names, ledgers, texts, strict=True):
                if (text := json.dumps(asdict(ledger)).encode()) != before:
                    pipeline.set(name, text, ex=KEPT_SECONDS)
            return result, offset

        try:
            done = self._redis.transaction(attempt, *names, value_from_callable=True)
        except RedisError as error:
            raise StoreAway(str(error)) from error
        return cast(tuple[Result, float], done)


def _read(text: bytes | None) -> Ledger:
    fields = json.loads(text or "{}")
    slots = [tuple(each) for each in fields.pop("slots", ())]
    holders = {name: Holder(**each) for name, each in fields.pop("holders", {}).items()}
    return Ledger(slots=slots, holders=holders, **fields)
