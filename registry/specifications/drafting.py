"""A protocol as text to edit, and the files that an edit makes. Runs in the sandbox."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.native import protocol_yaml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import text_of
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.depicting import depiction
from registry.specifications.labelling import Additions
from registry.specifications.reading import Files, Reading, WatchedBundle, placed, reading_of

NEW = 0  # the number of a protocol that is yet to be added


@dataclass(frozen=True)
class Draft:
    """With a `reading` it can be saved, and `problems` are mere warnings."""

    problems: list[Plain]
    depiction: Plain | None = None
    reading: Reading | None = None


def source(files: Files, number: int) -> Iterator[str]:
    """Yields once: a native protocol's own file, or else native YAML to start from."""
    specification = read_specification(Bundle(files))
    if number == NEW:
        yield storable(_starter(specification))
        return
    protocol = specification.protocols[number - 1]
    if any(each.protocol is protocol for each in specification.drawings):
        yield storable(protocol_yaml(protocol))
    else:
        yield storable(text_of(protocol.place.file, dict(files)[protocol.place.file]))


def draft(files: Files, number: int, text: str) -> Iterator[Draft]:
    """Yields once. A problem in the text itself has a `line` and no `file`."""
    files, name, rank = _room_for(files, number)
    bundle = WatchedBundle((dict(files) | {name: text.replace("\r\n", "\n").encode()}).items())
    try:
        specification = read_specification(bundle)
        if not (own := [each for each in specification.protocols if each.place.file == name]):
            message = "this is no protocol. One has the keys protocol, initial and transitions."
            raise SpecificationError.at(Place(name, 1), message)
    except SpecificationError as error:
        problems = [placed(str(each), bundle) for each in error.problems]
        yield Draft([_as_typed(each, name) for each in storable(problems)])
        return
    reading = reading_of(specification, bundle)
    warnings = [e for e in reading.summary["warnings"] if e["file"] == name]
    shown = own[min(rank, len(own) - 1)]
    warnings += storable([placed(str(gap), bundle) for gap in shown.gaps if not gap.place])
    yield Draft([_as_typed(each, name) for each in warnings], depiction(shown), reading)


def _room_for(files: Files, number: int) -> tuple[Files, str, int]:
    """The other files, the name that the text takes, and the protocol's place within that file."""
    if number == NEW:
        return files, _free_name(files, "written"), 0
    specification = read_specification(Bundle(files))
    protocol = specification.protocols[number - 1]
    if any(each.protocol is protocol for each in specification.drawings):
        # The drawing stays among the files, since its file may hold more than this.
        additions = Additions(files, specification, number)
        return additions.files_with({"ignore": True}), _free_name(files, protocol.name), 0
    name = protocol.place.file
    return (
        files,
        name,
        sum(each.place.file == name for each in specification.protocols[: number - 1]),
    )


def _free_name(files: Files, title: str) -> str:
    stem, taken = "-".join(re.findall(r"\w+", title.lower()))[:60] or "written", dict(files)
    names = (f"{stem}{f'-{n}' if n > 1 else ''}.protocol.yaml" for n in count(1))
    return next(name for name in names if name not in taken)


def _as_typed(problem: Plain, name: str) -> Plain:
    return problem | {"file": ""} if problem["file"] == name else problem


def _starter(specification: Specification) -> str:
    usable = (each.name for each in specification.interface.operations.values() if not each.defect)
    first = {"from": "ready", "to": "ready", "call": next(usable)}
    return dump({"protocol": "Lifecycle", "initial": "ready", "transitions": [first]})
