"""Runs conversations side by side in one thread, each a coroutine, over one HTTP client."""

import heapq
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterator
from itertools import count
from time import monotonic, sleep
from types import CoroutineType, coroutine
from typing import Any, NamedTuple, TypeAlias

from certification.engine.pacing.gate import Gate
from portal.network.client import Client, Line
from portal.network.messages import Request, Response
from portal.network.pacing.terms import Wait

Job: TypeAlias = Coroutine[Any, Any, None]

TICK = 0.2
MOST_OPEN_JOBS = 256
NOTICEABLE_LAG = 0.005
SLOW_SPACING = 0.002
SLOTS_FOR_A_CASE = 20  # under a tight limit, a case starts only if no other wakes within these


class Cut(Exception):
    """Raised in a job that would have to wait long for a limit. Its call was not made."""


class Interrupted(Exception):
    """Raised between cases, once none is open, if the run is to pause."""

    def __init__(self, wait: Wait) -> None:
        self.wait = wait


class Reservation(NamedTuple):
    line: Line
    calls: int


@coroutine
def exchanged(
    line: Line, request: Request, is_urgent: bool = False
) -> Generator[Any, Response, Response]:
    """An urgent call goes before those that wait for a slot, of this run or of another."""
    return (yield line, request, is_urgent)


@coroutine
def slept_until(moment: float) -> Generator[Any, None, None]:
    yield moment


@coroutine
def reserved(line: Line, calls: int) -> Generator[Any, None, None]:
    yield Reservation(line, calls)


class Scheduler:
    """`lanes` bounds the calls in flight. A job that sleeps gives its lane to another."""

    def __init__(self, client: Client[Job], gate: Gate) -> None:
        self.client, self.gate = client, gate
        self.lanes = 1
        self.overlaps = False  # whether a job may start while another sleeps
        self.is_stopped = False  # no job is to wait any longer
        self.on_send: Callable[[Line], None] | None = None
        self._open = 0
        self._starting: deque[tuple[Job, Reservation]] = deque()
        self._queued: deque[tuple[Job, tuple[Line, Request, bool]]] = deque()
        self._sleeping: list[tuple[float, int, Job]] = []
        self._order = count()

    def close(self) -> None:
        self.client.close()
        self.gate.rest()

    def run(self, jobs: Iterator[Job | None]) -> Iterator[None]:
        """Yields now and then. `jobs` gives None when its next must wait for a running one."""
        more, polled, ticked = True, monotonic(), monotonic()
        while more or self._open:
            if self.gate.pause and not (self._open or self.is_stopped):
                raise Interrupted(self.gate.pause)
            while more and self._has_room():
                job = next(jobs, StopIteration)
                more = job is not StopIteration
                if not isinstance(job, CoroutineType):
                    break
                self._open += 1
                self.gate.seats = self.lanes if self.overlaps else 1
                self._advance(job, None)
                self._send()
                if monotonic() - ticked > TICK:
                    break
            while self._sleeping and (self._sleeping[0][0] <= monotonic() or self.is_stopped):
                self._advance(heapq.heappop(self._sleeping)[2], None, urgent=True)
            if self._starting:
                self._admit()
            if self._queued:
                self._send()
            polled = self._receive(polled)
            if polled - ticked > TICK:
                ticked = polled
                is_busy = bool(self._queued or self._starting or self.gate.flying)
                is_urgent = bool(self._queued) and self._queued[0][1][2]
                self.gate.refresh(is_busy, len(self._queued), is_urgent)
                yield

    def _has_room(self) -> bool:
        gate = self.gate
        if not (self.overlaps and self._open):
            return not self._open and (self.is_stopped or not gate.pause)
        # A further case would only make the open ones wait longer for their slots.
        if self._queued or self._starting or gate.pause or self._open >= MOST_OPEN_JOBS:
            return False
        awake = self._open - len(self._sleeping)
        if not gate.deadline:
            return awake < self.lanes
        if gate.is_tight and not awake:
            return self._sleeping[0][0] > monotonic() + SLOTS_FOR_A_CASE * gate.spacing
        return awake < min(self.lanes, gate.timed_lanes)

    def _advance(self, job: Job, outcome: Response | Cut | None, urgent: bool = False) -> None:
        try:
            wish = job.throw(outcome) if isinstance(outcome, Cut) else job.send(outcome)
        except StopIteration:
            self._open -= 1
            return
        if type(wish) is tuple:
            (self._queued.appendleft if urgent or wish[2] else self._queued.append)((job, wish))
        elif type(wish) is Reservation:
            self._starting.append((job, wish))
        else:
            heapq.heappush(self._sleeping, (wish, next(self._order), job))

    @property
    def _is_cutting(self) -> bool:
        pause = self.gate.pause
        return self.is_stopped or bool(pause and pause.until > monotonic())

    def _admit(self) -> None:
        for waiting in list(self._starting):
            job, (line, calls) = waiting
            is_admitted = self.gate.admit(line, calls, is_idle=len(self._starting) == self._open)
            if is_admitted or self._is_cutting:
                self._starting.remove(waiting)
                self._advance(job, None if is_admitted else Cut())

    def _send(self) -> None:
        gate, queued = self.gate, self._queued
        while queued and gate.flying < self.lanes:
            job, (line, request, is_urgent) = queued[0]
            if gate.let_out(line, len(queued), is_urgent):
                queued.popleft()
                if self.on_send:
                    self.on_send(line)
                self.client.start(line, request, job)
                gate.flying += 1
                if gate.pacer.grant.spacing > SLOW_SPACING:
                    self.client.push()  # it must leave within its slot
                    gate.pacer.left_at = monotonic()
            elif gate.is_barred and self._is_cutting and (gate.may_cut or self.is_stopped):
                self._advance(queued.popleft()[0], Cut())
            else:
                return

    def _receive(self, polled: float) -> float:
        gate, now = self.gate, monotonic()
        wait = TICK if self._open else 0
        if self._sleeping:
            wait = min(wait, self._sleeping[0][0] - now)
        if is_held := bool(self._queued and gate.flying < self.lanes):
            wait = min(wait, gate.due - now)
        if self._starting:
            wait = min(wait, gate.admits_at - now)
        ended = self.client.finished(max(wait, 0)) if gate.flying else ()
        if not gate.flying and wait > 0:
            sleep(wait)
        lag, polled = now - polled, monotonic()
        if is_held or self._starting or (not gate.flying and gate.is_tight):
            gate.pacer.waited += polled - now
        for job, response in ended:
            gate.flying -= 1
            if response.sent > gate.pacer.left_at:
                gate.pacer.left_at = response.sent
            if lag > NOTICEABLE_LAG:
                # The answer may have lain there while we were busy. That time is ours.
                response.seconds = max(response.seconds - lag, 0)
            self._advance(job, response)
        return polled
