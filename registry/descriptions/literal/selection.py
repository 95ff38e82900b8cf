"""Picks parts out of a message's text, by JSONPath if the path starts with `$`, else by XPath."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time
from typing import Any

from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.literal.templates import pieces
from registry.descriptions.model.suite import Template

MAX_SECONDS = 5
MAX_LENGTH = 10_000


class Overdue(BaseException):
    """Not an `Exception`, so that no library takes it for one of its own."""


def is_json_path(path: str) -> bool:
    return path.startswith("$") and not path.startswith("${")


def select(text: str, path: str) -> list[Any]:
    """Elements and texts for XPath, values for JSONPath. Raises `Undefined`."""
    # Both libraries are slow to load, and most suites need neither.
    with bounded():
        if is_json_path(path):
            from registry.descriptions.literal.json_paths import select_json

            return select_json(text, path)
        from registry.descriptions.literal.xml_paths import select_xml

        return select_xml(text, path)


def path_flaw(path: Template) -> str:
    """Why the path cannot be read, if it cannot. One with placeholders is known only in a run."""
    if len(path) > MAX_LENGTH:
        return f"a path may be at most {MAX_LENGTH:,} characters long"
    if len(pieces(path)) > 1:
        return ""
    try:
        with bounded():
            if is_json_path(path):
                from registry.descriptions.literal.json_paths import compiled

                compiled(path)
            else:
                from registry.descriptions.literal.xml_paths import verify

                verify(path)
    except Undefined as error:
        return str(error)
    return ""


@contextmanager
def bounded() -> Iterator[None]:
    """Paths can loop within loops, and neither library has a time-out of its own."""
    deadline, before = thread_time() + MAX_SECONDS, sys.gettrace()

    def watch(*_: object) -> None:
        if thread_time() > deadline:
            raise Overdue

    sys.settrace(watch)
    try:
        yield
    except Overdue:
        raise Undefined(f"a path took more than {MAX_SECONDS} s to work out") from None
    finally:
        sys.settrace(before)


def as_json_path(path: str) -> str:
    """SoapUI lets a JSONPath start without its `$`."""
    return path if is_json_path(path) else f"${path}" if path.startswith("[") else f"$.{path}"
