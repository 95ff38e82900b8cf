"""Reads a certifier's files. Runs in the sandbox, without Django."""

from dataclasses import dataclass

from certification.runs.additions import is_whole, read_additions
from portal.sandbox.plain import storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import Parts, read_parts
from registry.descriptions.wording import count, series
from registry.specifications.reading import Files


@dataclass(frozen=True)
class Reading:
    files: Files
    digest: str
    name: str
    kind: str
    contents: str


def read(files: Files) -> Reading:
    bundle = Bundle(files)
    whole, parts = is_whole(bundle), read_parts(bundle)
    if not whole:
        # A stray schema could otherwise stand in for one that the body's interface imports.
        used = {p.place.file for p in parts.protocols} | {s.place.file for s in parts.suites}
        bundle = Bundle((name, each) for name, each in bundle.files.items() if name in used)
    kind = "specification" if whole else "protocol" if parts.protocols else "suite"
    files = list(bundle.files.items())
    return Reading(files, bundle.digest, storable(parts.name), kind, _contents(parts, whole))


def misfits(files: Files, added: Files, params: list[str]) -> list[str]:
    """Why `added`, though it can be read, cannot be run with these files and parameters."""
    specification = read_additions(files, added)
    lacking = [name for name in specification.params if name not in params]
    problems = [f"It needs the parameter '{name}', which the service lacks." for name in lacking]
    return list(storable(problems))


def _contents(parts: Parts, whole: bool) -> str:
    numbers = {
        "operation": len(parts.interface.operations) if whole and parts.interface else 0,
        "transition": sum(len(each.transitions) for each in parts.protocols),
        "case": sum(len(each.cases) for each in parts.suites),
    }
    return series(count(number, noun) for noun, number in numbers.items() if number)
