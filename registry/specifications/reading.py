"""Reads an upload. Runs in the sandbox, without Django."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from portal.sandbox.plain import storable
from registry.descriptions.bundle import ZIP_MAGIC, Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from registry.descriptions.summary import summarise

Files = list[tuple[str, bytes]]


@dataclass(frozen=True)
class Reading:
    """A usable specification, with any zip unpacked."""

    files: Files
    digest: str
    summary: dict[str, Any]


def read(files: Files) -> Iterator[Reading | list[str]]:
    """Yields once: the reading, or the problems."""
    try:
        # An archive inside a zip is left out, or it would be unpacked when a run reads the files.
        unpacked = Bundle(files).files.items()
        bundle = Bundle(each for each in unpacked if not each[1].startswith(ZIP_MAGIC))
        summary = storable(summarise(read_specification(bundle)))
    except SpecificationError as error:
        yield storable(error.problems)
    else:
        yield Reading(list(bundle.files.items()), bundle.digest, summary)
