"""Compares the files of two specifications. Runs in the sandbox, without Django."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import get_args

from portal.sandbox.plain import Plain, storable
from registry.descriptions.changes.model import Change, Part
from registry.descriptions.changes.specifications import changes
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files

MOST_CHANGES = 5_000  # of each part


def compare(new: Files, old: Files) -> Iterator[list[Plain]]:
    """Yields once: the changes by part, the breaking ones first."""
    found = changes(read_specification(Bundle(old)), read_specification(Bundle(new)))
    ranked = sorted(found, key=lambda each: not each.breaks)
    kept: list[Change] = []
    for part in get_args(Part):
        own = (each for each in ranked if each.part == part)
        kept += islice(own, MOST_CHANGES)
        if rest := sum(1 for _ in own):
            kept.append(Change(part, "…", f"and {rest:,} more changes"))
    yield storable([asdict(each) for each in kept])
