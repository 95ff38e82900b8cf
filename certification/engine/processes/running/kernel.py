"""Runs the concurrent activities of one instance in turn, in an order that never varies."""

from collections import deque
from collections.abc import Coroutine, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from certification.engine.processes.running.faults import Fault, Terminated

T = TypeVar("T")
Work = Coroutine[Any, Any, Any]


class Signal(Generic[T]):
    """A value that tasks can wait for. It is set once."""

    value: T

    def __init__(self) -> None:
        self.is_set = False
        self.waiters: list[Task] = []

    def set(self, value: T) -> None:
        if not self.is_set:
            self.is_set, self.value = True, value
            for task in self.waiters:
                if task.awaited is self:
                    task.wake()

    def __await__(self) -> Generator["Signal[T]", None, T]:
        if not self.is_set:
            yield self
        return self.value


class Turn:
    """Awaiting it lets the other tasks run first."""

    def __await__(self) -> Generator[None, None, None]:
        yield


@dataclass(eq=False)
class Task:
    kernel: "Kernel"
    work: Work
    group: "Group | None"
    awaited: Signal[Any] | None = None
    is_doomed: bool = False
    shields: int = 0

    def wake(self) -> None:
        self.awaited = None
        self.kernel.ready.append(self)

    def terminate(self) -> None:
        self.is_doomed = True
        if self.awaited and not self.shields:
            self.wake()


class Kernel:
    current: Task

    def __init__(self) -> None:
        self.ready: deque[Task] = deque()
        self.tasks: dict[Task, None] = {}

    def start(self, work: Work, group: "Group | None" = None) -> Task:
        task = Task(self, work, group)
        self.tasks[task] = None
        self.ready.append(task)
        return task

    def run(self) -> None:
        """Until every task waits."""
        while self.ready:
            self._step(self.ready.popleft())

    def close(self) -> None:
        for task in self.tasks:
            task.work.close()
        self.tasks.clear()
        self.ready.clear()

    @contextmanager
    def shield(self) -> Iterator[None]:
        """A handler that has begun is let finish. A termination takes effect after it."""
        task = self.current
        task.shields += 1
        try:
            yield
        except Fault:
            if not task.is_doomed or task.shields > 1:
                raise
        finally:
            task.shields -= 1
        if task.is_doomed and not task.shields:
            task.is_doomed = False
            raise Terminated

    def _step(self, task: Task) -> None:
        self.current = task
        try:
            if task.is_doomed and not task.shields:
                task.is_doomed = False
                task.awaited = task.work.throw(Terminated())
            else:
                task.awaited = task.work.send(None)
        except (StopIteration, Terminated, Fault) as ending:
            del self.tasks[task]
            if task.group:
                task.group.ended(task, ending if isinstance(ending, Fault) else None)
        else:
            if task.awaited:
                task.awaited.waiters.append(task)
            else:
                self.ready.append(task)


@dataclass(eq=False)
class Group:
    """Tasks that stand or fall together: the first fault terminates the others."""

    kernel: Kernel
    _tasks: dict[Task, None] = field(default_factory=dict)
    _fault: Fault | None = None
    _idle: Signal[None] = field(default_factory=Signal)

    def start(self, work: Work) -> Task:
        task = self.kernel.start(work, self)
        self._tasks[task] = None
        return task

    def ended(self, task: Task, fault: Fault | None) -> None:
        del self._tasks[task]
        if fault and not self._fault:
            self._fault = fault
            self.terminate()
        if not self._tasks:
            self._idle.set(None)

    def terminate(self) -> None:
        for task in self._tasks:
            task.terminate()

    async def join(self) -> None:
        try:
            if self._tasks:
                await self._idle
        except Terminated:
            self.terminate()
            with self.kernel.shield():
                await self._idle
            raise
        if self._fault:
            raise self._fault
