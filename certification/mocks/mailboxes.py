"""Carries a call to the web process that holds the mock, and its reply back."""

import pickle
from collections import deque
from functools import cache
from threading import Condition
from time import monotonic
from typing import Any

from django.conf import settings
from redis import Redis

KEPT_SECONDS = 60  # for what nobody collects
MOST_CONNECTIONS = 10_000  # each waiting thread holds one, and redis-py would refuse the 101st


class LocalMailboxes:
    def __init__(self) -> None:
        self._boxes: dict[str, tuple[float, deque[Any]]] = {}
        self._changed = Condition()

    def put(self, name: str, item: Any) -> None:
        with self._changed:
            now = monotonic()
            self._boxes = {key: box for key, box in self._boxes.items() if box[1] and box[0] > now}
            _, items = self._boxes.get(name, (0, deque()))
            items.append(item)
            self._boxes[name] = now + KEPT_SECONDS, items
            self._changed.notify_all()

    def take(self, name: str, seconds: float) -> Any:
        with self._changed:
            items = self._changed.wait_for(lambda: self._boxes.get(name, (0, None))[1], seconds)
            return items.popleft() if items else None


class SharedMailboxes:
    def __init__(self, url: str) -> None:
        self._redis: Any = Redis.from_url(url, max_connections=MOST_CONNECTIONS)

    def put(self, name: str, item: Any) -> None:
        self._redis.pipeline().rpush(name, pickle.dumps(item)).expire(name, KEPT_SECONDS).execute()

    def take(self, name: str, seconds: float) -> Any:
        found = self._redis.blpop([name], seconds)
        return pickle.loads(found[1]) if found else None


@cache
def mailboxes() -> LocalMailboxes | SharedMailboxes:
    return SharedMailboxes(settings.REDIS_URL) if settings.REDIS_URL else LocalMailboxes()
