"""Runs untrusted work in a child process that can be killed, and streams what it yields."""

import atexit
import logging
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from threading import Lock, Thread
from time import monotonic
from typing import Any, Protocol, Self, TypeVar

from django.conf import settings

TICK_SECONDS = 0.25
MEMORY_BYTES = 2 << 30
INHERITED = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "TZ")

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


class Aborted(Exception):
    """The job did not end by itself. The message completes "It ..."."""


class CutOff(Aborted):
    """Its process was killed, which need not be the job's doing."""


class Attendant(Protocol):
    """Answers a job's `ask_aside`, from a thread of its own."""

    @property
    def excused(self) -> float:
        """The seconds that do not count against the job's time."""

    def answer(self, question: Any, /) -> Any: ...


class _Server:
    """Started on first need, and again if it has died."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def control(self) -> socket.socket:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._stop()
                self._start()
            return self._control

    def _start(self) -> None:
        self._control, theirs = socket.socketpair()
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-Pm", "portal.sandbox.server", *settings.SANDBOX_PRELOAD],
                stdin=theirs.fileno(),
                env=environment | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,
            )

    def _stop(self) -> None:
        if self._process:
            self._control.close()
            self._process.wait()


_server = _Server()


def warm_up() -> None:
    _server.control()


def stream(
    job: Callable[..., Iterator[Item]],
    *arguments: Any,
    seconds: float,
    memory: int = MEMORY_BYTES,
    answer: Callable[[Any], Any] | None = None,
    attendant: Attendant | None = None,
) -> Generator[Item | None, None, None]:
    """Yields what `job` yields, and None at each quiet tick. Closing this kills the child.

    `answer` is for the job's `ask`.
    """
    with _child(job, arguments, seconds, memory, attendant) as pipe, _watched():
        yield from _items(pipe, seconds, answer, attendant)


class Resident:
    """A child that keeps its state between questions. `job` gives the function that answers."""

    def __init__(self, job: Callable[..., Any], *arguments: Any, seconds: float, memory: int):
        self._child = _child(job, arguments, seconds, memory)

    def __enter__(self) -> Self:
        self._pipe = self._child.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._child.__exit__(None, None, None)

    def ask(self, *question: Any, seconds: float, tick: Callable[[], object]) -> Any:
        """Calls `tick` while it waits. After `Aborted`, the child is of no more use."""
        with _watched():
            self._pipe.send(question)
            for item in _items(self._pipe, seconds):
                if item is not None:
                    return item
                tick()
        raise Aborted("ended without an answer")


@contextmanager
def _child(
    job: Callable[..., Any],
    arguments: tuple[Any, ...],
    seconds: float,
    memory: int,
    attendant: Attendant | None = None,
) -> Iterator["Connection[Any, Any]"]:
    (ours, theirs), (aside, their_aside), (their_leash, leash) = Pipe(), Pipe(), Pipe()
    if attendant:
        Thread(target=_attend, args=(aside, attendant), name="Attendant", daemon=True).start()
    else:
        aside.close()
    with ours, leash:
        with _watched():
            with theirs, their_aside, their_leash:
                descriptors = [each.fileno() for each in (theirs, their_aside, their_leash)]
                socket.send_fds(_server.control(), [b"!"], descriptors)
            ours.send((job, arguments, seconds, memory))
        yield ours


def _attend(aside: "Connection[Any, Any]", attendant: Attendant) -> None:
    with aside, suppress(EOFError, OSError):
        while True:
            aside.send(attendant.answer(aside.recv()))


@contextmanager
def _watched() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise CutOff("was cut off when its process ended") from error


def _items(
    pipe: "Connection[Any, Any]",
    seconds: float,
    answer: Callable[[Any], Any] | None = None,
    attendant: Attendant | None = None,
) -> Iterator[Any]:
    deadline = monotonic() + seconds
    while monotonic() < deadline + (attendant.excused if attendant else 0):
        if not pipe.poll(TICK_SECONDS):
            yield None
            continue
        kind, content = pipe.recv()
        if kind == "done":
            return
        if kind == "crash":
            name, frames = content
            logger.error("A sandboxed job raised %s:\n%s", name, "".join(frames))
            raise Aborted("ran out of memory" if name == "MemoryError" else f"crashed ({name})")
        if kind == "question":
            pipe.send(answer(content) if answer else None)
        yield None if kind == "question" else content
    raise Aborted(f"took longer than {seconds:g} s")
