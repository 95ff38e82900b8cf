"""Runs conversations side by side in one thread, each a coroutine, over one HTTP client."""

import heapq
from collections import deque
from collections.abc import Coroutine, Generator, Iterator
from itertools import count
from time import monotonic, sleep
from types import CoroutineType, coroutine
from typing import Any, TypeAlias

from portal.network.client import Client, Line
from portal.network.messages import Request, Response

Job: TypeAlias = Coroutine[Any, Any, None]

TICK = 0.2
MOST_OPEN_JOBS = 256
NOTICEABLE_LAG = 0.005
# Calls arrive less evenly than they leave, and no second at the service may hold too many.
PACING_RESERVE = 1.05


@coroutine
def exchanged(line: Line, request: Request) -> Generator[Any, Response, Response]:
    return (yield line, request)


@coroutine
def slept_until(moment: float) -> Generator[Any, None, None]:
    yield moment


class Scheduler:
    """`lanes` bounds the calls in flight. A job that sleeps gives its lane to another."""

    def __init__(self, client: Client[Job], rate: float | None) -> None:
        self.client = client
        self.lanes = 1
        self.overlaps = False  # whether a job may start while another sleeps
        self.spacing = PACING_RESERVE / (int(rate) or rate) if rate else 0.0
        self._next_slot = 0.0
        self._open = self._flying = 0
        self._queued: deque[tuple[Job, Line, Request]] = deque()
        self._sleeping: list[tuple[float, int, Job]] = []
        self._order = count()

    def close(self) -> None:
        self.client.close()

    def hold_back(self, seconds: float) -> None:
        self._next_slot = max(self._next_slot, monotonic() + seconds)

    def run(self, jobs: Iterator[Job | None]) -> Iterator[None]:
        """Yields now and then. `jobs` gives None when its next must wait for a running one."""
        more, polled, ticked = True, monotonic(), monotonic()
        while more or self._open:
            while more and self._has_room():
                job = next(jobs, StopIteration)
                more = job is not StopIteration
                if not isinstance(job, CoroutineType):
                    break
                self._open += 1
                self._advance(job, None)
                self._send()
                if monotonic() - ticked > TICK:
                    break
            while self._sleeping and self._sleeping[0][0] <= monotonic():
                self._advance(heapq.heappop(self._sleeping)[2], None, urgent=True)
            self._send()
            polled = self._receive(polled)
            if polled - ticked > TICK:
                ticked = polled
                yield

    def _has_room(self) -> bool:
        if not self.overlaps:
            return not self._open
        return self._open - len(self._sleeping) < self.lanes and self._open < MOST_OPEN_JOBS

    def _advance(self, job: Job, response: Response | None, urgent: bool = False) -> None:
        try:
            wish = job.send(response)
        except StopIteration:
            self._open -= 1
            return
        if type(wish) is not tuple:
            heapq.heappush(self._sleeping, (wish, next(self._order), job))
        elif urgent:
            self._queued.appendleft((job, wish[0], wish[1]))
        else:
            self._queued.append((job, wish[0], wish[1]))

    def _send(self) -> None:
        while self._queued and self._flying < self.lanes:
            if self._next_slot and monotonic() < self._next_slot:
                return
            job, line, request = self._queued.popleft()
            self.client.start(line, request, job)
            self._flying += 1
            if self.spacing:
                # The slot counts from when the call has really left.
                self.client.push()
            self._next_slot = monotonic() + self.spacing if self.spacing else 0.0

    def _receive(self, polled: float) -> float:
        now = monotonic()
        wait = TICK if self._open else 0
        if self._sleeping:
            wait = min(wait, self._sleeping[0][0] - now)
        if self._queued and self._flying < self.lanes:
            wait = min(wait, self._next_slot - now)
        if not self._flying:
            if wait > 0:
                sleep(wait)
            return monotonic()
        ended = self.client.finished(max(wait, 0))
        lag, polled = now - polled, monotonic()
        for job, response in ended:
            self._flying -= 1
            if lag > NOTICEABLE_LAG:
                # The answer may have lain there while we were busy. That time is ours.
                response.seconds = max(response.seconds - lag, 0)
            self._advance(job, response)
        return polled
