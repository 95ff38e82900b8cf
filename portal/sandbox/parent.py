"""How a job asks the process that started it."""

import signal
from multiprocessing.connection import Connection
from typing import Any, NamedTuple


class Lines(NamedTuple):
    main: "Connection[Any, Any]"
    aside: "Connection[Any, Any]"
    alarm: int


_lines: list[Lines] = []


def connect(lines: Lines) -> None:
    _lines[:] = [lines]
    signal.alarm(lines.alarm)  # in case the fork server is killed before it can kill us


def ask(question: Any) -> Any:
    """Answered in turn with what the job yields, by the thread that reads that."""
    _lines[0].main.send(("question", question))
    return _lines[0].main.recv()


def ask_aside(question: Any) -> Any:
    """Answered at once, by a thread that does nothing else."""
    _, aside, alarm = _lines[0]
    aside.send(question)
    signal.alarm(alarm)  # the parent is keeping the time
    return aside.recv()
