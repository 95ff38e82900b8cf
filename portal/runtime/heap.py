"""Spares the garbage collector what stays loaded for good, and what is still in use."""

import gc


def work_in_bulk() -> None:
    """Lets most of what a file, a call or a request builds die young, before it is ever walked."""
    gc.set_threshold(10_000)


def move_in() -> None:
    """Collects seldom until `settle_in`, since most of what a start makes is there to stay."""
    gc.set_threshold(100_000)


def settle_in() -> None:
    """A full collection would otherwise walk every module, and stall a request for 0.2 s."""
    gc.collect()
    gc.freeze()
    work_in_bulk()
