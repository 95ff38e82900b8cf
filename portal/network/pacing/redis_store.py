"""Ledgers in Redis, shared by all workers."""

import json
from dataclasses import fields
from threading import Lock
from time import monotonic
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from portal.network.pacing.calendar import Batch, Calendar, Slot
from portal.network.pacing.ledger import Holder, Ledger
from portal.network.pacing.store import Change, Result, StoreAway
from portal.network.pacing.terms import DAY

PREFIX = "audition:limit:"
KEPT_SECONDS = 2 * DAY
ANSWER_SECONDS, TURN_SECONDS = 1, 3
# One round trip for each attempt. WATCH needs four, and on a busy machine most attempts then fail.
SWAP = """
local answer, is_same = {redis.call('TIME')}, true
for n, key in ipairs(KEYS) do
    answer[n + 1] = redis.call('GET', key) or ''
    is_same = is_same and answer[n + 1] == ARGV[n + 1]
end
if not is_same then return answer end
for n, key in ipairs(KEYS) do
    redis.call('SET', key, ARGV[#KEYS + n + 1], 'EX', ARGV[1])
end
return {answer[1]}
"""


class RedisStore:
    """Goes by Redis's clock, since the workers' clocks may differ."""

    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(
            url,
            socket_timeout=ANSWER_SECONDS,
            socket_connect_timeout=ANSWER_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        self._swap = self._redis.register_script(SWAP)
        self._offset = 0.0
        self._lock = Lock()  # or a worker's threads would spoil each other's attempts

    def update(self, keys: list[str], change: Change[Result]) -> tuple[Result, float]:
        names = [PREFIX + key for key in keys]
        if not self._lock.acquire(timeout=TURN_SECONDS):
            raise StoreAway("it is too slow")
        try:
            texts = self._swapped(names, [], [])
            while True:
                ledgers = [_read(text) for text in texts]
                result = change(ledgers, monotonic() - self._offset)
                written = [json.dumps(each, default=_fields).encode() for each in ledgers]
                if written == texts or not (texts := self._swapped(names, texts, written)):
                    return result, self._offset
        except RedisError as error:
            raise StoreAway(str(error)) from error
        finally:
            self._lock.release()

    def _swapped(self, names: list[str], old: list[bytes], new: list[bytes]) -> list[bytes]:
        """Nothing if the ledgers were still the old ones. Otherwise, what they are now."""
        asked = monotonic()
        (seconds, microseconds), *texts = self._swap(names, [KEPT_SECONDS, *old, *new])
        theirs = int(seconds) + int(microseconds) / 1e6
        # An answer that was read late only bounds the offset, and so delays no slot.
        self._offset = min(max(self._offset, asked - theirs), monotonic() - theirs)
        return list(texts)


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}


def _read(text: bytes) -> Ledger:
    if not text:
        return Ledger()
    kept = json.loads(text)
    slots, batches = kept["calendar"]["slots"], kept["calendar"]["batches"]
    kept["calendar"] = Calendar([*map(Slot._make, slots)], [*map(Batch._make, batches)])
    kept["holders"] = {name: Holder(**each) for name, each in kept["holders"].items()}
    return Ledger(**kept)
