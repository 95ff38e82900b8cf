"""Spares the garbage collector what stays loaded for good."""

import gc

from django.urls import get_resolver


def settle_in() -> None:
    """A full collection would otherwise walk every module, and stall a request for 0.2 s."""
    get_resolver().check()  # loads every view
    gc.collect()
    gc.freeze()
