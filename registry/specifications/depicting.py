"""Diagrams, tables and exports of protocols and suites. Runs in the sandbox, without Django."""

from collections.abc import Iterator

from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.dot import diagram
from registry.descriptions.exports.native import protocol_yaml, suite_yaml
from registry.descriptions.exports.plantuml import plantuml
from registry.descriptions.exports.xmi import xmi
from registry.descriptions.expressions.nodes import TRUE
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files

WRITERS = {"yaml": protocol_yaml, "puml": plantuml, "xmi": xmi}
FORMS = {"protocols": tuple(WRITERS), "suites": ("yaml",)}


def depict(files: Files, number: int) -> Iterator[Plain]:
    """Yields once."""
    yield depiction(read_specification(Bundle(files)).protocols[number - 1])


def export(files: Files, part: str, number: int, form: str) -> Iterator[str]:
    """Yields once. `part` and `form` are among `FORMS`."""
    specification = read_specification(Bundle(files))
    if part == "suites":
        yield storable(suite_yaml(specification.suites[number - 1]))
    else:
        yield storable(WRITERS[form](specification.protocols[number - 1]))


def depiction(protocol: Protocol) -> Plain:
    """Without a `diagram`, `undrawn` says why."""
    try:
        drawn = {"diagram": diagram(protocol), "undrawn": ""}
    except SpecificationError as error:
        drawn = {"diagram": "", "undrawn": error.problems[0].message}
    facts = {
        "name": protocol.name,
        "initial": protocol.initial,
        "final": protocol.final,
        "states": protocol.states,
        "transitions": [_row(each) for each in protocol.transitions],
    }
    return dict(storable(facts | drawn))


def _row(transition: Transition) -> Plain:
    return {
        "sources": transition.sources,
        "to": transition.to,
        "call": transition.call,
        "after": transition.after,
        "pre": "" if transition.pre is TRUE else str(transition.pre),
        "unreadable": transition.pre.is_unreadable,
        "post": "" if transition.post is TRUE else str(transition.post),
        "set": [f"{name} := {value}" for name, value in transition.set.items()],
        "fault": transition.fault,
        "within": transition.within,
        "requirement": transition.requirement,
        "level": transition.level,
    }
