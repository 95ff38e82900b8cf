"""One difference between two versions of a specification."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

Party = Literal["", "clients", "services"]
Part = Literal[
    "operations", "messages", "protocols", "suites", "requirements", "profiles", "parameters"
]
Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Change:
    """It `breaks` those who did right by the old version, and by the new one would do wrong."""

    part: Part
    subject: str
    text: str
    breaks: Party = ""


def paired(
    old: Mapping[str, Thing], new: Mapping[str, Thing]
) -> Iterator[tuple[str, Thing | None, Thing | None]]:
    for name in {**old, **new}:
        yield name, old.get(name), new.get(name)
