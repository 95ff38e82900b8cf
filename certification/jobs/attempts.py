"""Makes a job of a plain function. Runs in the sandbox, without Django."""

from collections.abc import Callable, Iterator
from typing import Any

from certification.engine.options import OptionError
from portal.sandbox.plain import storable
from registry.descriptions.problems import SpecificationError
from registry.specifications.reading import Refusal


def attempt(work: Callable[..., object], *arguments: Any) -> Iterator[object]:
    """Yields once: what `work` gives, or else the problems with its input."""
    try:
        yield work(*arguments)
    except SpecificationError as error:
        yield Refusal(storable(error.problems))
    except OptionError as error:
        yield Refusal(storable([error]))


def plainly(work: Callable[..., object], *arguments: Any) -> Any:
    """For work whose result is to be stored as JSON."""
    return storable(work(*arguments))
