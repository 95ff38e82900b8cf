"""Waits for short work on a user's input."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from certification.jobs.attempts import attempt
from registry.specifications.uploads import READ_SECONDS, sandboxed

Result = TypeVar("Result")


def worked_out(
    doing: str, work: Callable[..., Result], *arguments: Any, seconds: float = READ_SECONDS
) -> Result:
    """What `work` gives in the sandbox, which must not be None.

    Raises `ValidationError` with the file, line and cause of each problem.
    """
    return cast(Result, sandboxed(doing, attempt, work, *arguments, seconds=seconds))
