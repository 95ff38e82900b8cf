"""Spares the garbage collector what stays loaded for good."""

import gc

USUAL_THRESHOLDS = gc.get_threshold()


def work_in_bulk() -> None:
    """For a process that reads files and makes calls: most of what it builds, it still needs."""
    gc.set_threshold(10_000)


def move_in() -> None:
    """Collects seldom until `settle_in`, since most of what a start makes is there to stay."""
    gc.set_threshold(100_000)


def settle_in() -> None:
    """A full collection would otherwise walk every module, and stall a request for 0.2 s."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*USUAL_THRESHOLDS)
