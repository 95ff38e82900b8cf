"""Waits for short work in the sandbox."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError

from certification.processes.work.telling import answered
from registry.specifications.uploads import MOST_PROBLEMS, sandboxed


def worked_out(function: Callable[..., object], *arguments: Any) -> Any:
    """What the function gives. Raises `ValidationError` with the place of each problem."""
    kind, content = sandboxed("This", answered, function, *arguments)
    if kind == "failure":
        raise ValidationError(content[:MOST_PROBLEMS])
    return content
