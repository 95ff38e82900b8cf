"""Notices an XPath expression or a style sheet that never ends. libxml2 cannot be interrupted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread
from time import process_time, sleep

MAX_SECONDS = 10  # of CPU time

_under_way: dict[object, tuple[str, float]] = {}


@contextmanager
def watched(what: str) -> Iterator[None]:
    _under_way[key := object()] = what, process_time()
    try:
        yield
    finally:
        del _under_way[key]


def keep_watch(give_up: Callable[[str], object]) -> None:
    """`give_up` is told why, in another thread, and can only end the process."""

    def watch() -> None:
        while True:
            sleep(MAX_SECONDS / 20)
            # An expression begins before the style sheet that it calls, and would be blamed for it.
            for depth, (what, since) in enumerate(reversed(_under_way.copy().values()), 1):
                if process_time() - since > depth * MAX_SECONDS:
                    give_up(f"{what} took more than {MAX_SECONDS} s to work out. Simplify it.")

    Thread(target=watch, name="Overtime", daemon=True).start()
