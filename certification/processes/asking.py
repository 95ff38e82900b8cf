"""Waits for short work on a process."""

from collections.abc import Callable
from typing import Any

from certification.jobs.attempts import plainly
from certification.jobs.sandboxing import worked_out


def answer_of(work: Callable[..., object], *arguments: Any) -> Any:
    """As plain data. Raises `ValidationError` with the place of each problem."""
    return worked_out("This", plainly, work, *arguments)
