"""Runs one of this app's readers or writers in the sandbox."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.core.exceptions import ValidationError

from certification.selections.reading import attempt
from registry.specifications.uploads import MOST_PROBLEMS, sandboxed

Result = TypeVar("Result")


def worked_out(doing: str, work: Callable[..., Result], *arguments: Any) -> Result:
    """Raises `ValidationError` with the file, line and cause of each problem."""
    result, problems = sandboxed(doing, attempt, work, *arguments)
    if problems:
        raise ValidationError(problems[:MOST_PROBLEMS])
    return cast(Result, result)
