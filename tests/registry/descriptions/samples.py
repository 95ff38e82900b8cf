"""Reads texts as a specification, alone or beside the example file service's interface."""

from pathlib import Path
from textwrap import dedent

import pytest

from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_parts
from registry.descriptions.summary import summarise

FOLDER = EXAMPLES["files"].specification
INTERFACE = {name: (FOLDER / name).read_text() for name in ("files.wsdl", "files.xsd")}
DRAWN = Path(__file__).parent / "formats" / "drawings" / "files"
# One protocol of that service in each notation.
ACCESS = {
    each.name: each.read_text()
    for each in (FOLDER / "access.protocol.yaml", *sorted(DRAWN.iterdir()))
}


def alone(files):
    return read_parts(Bundle((name, dedent(text).encode()) for name, text in files.items()))


def beside_interface(files):
    return alone(INTERFACE | files)


def refusal(files):
    with pytest.raises(SpecificationError) as raised:
        beside_interface(files)
    return str(raised.value)


def warnings(files):
    """Other than those about the interface."""
    found = summarise(beside_interface(files))["warnings"]
    return [each for each in found if not each.startswith("files.")]


def plantuml(*lines):
    return {"p.puml": "\n".join(["@startuml", *lines, "@enduml"])}


def native(*transitions, head=""):
    """The first transition stands on line 5."""
    lines = ["protocol: P", "initial: a", head, "transitions:", *(f"- {t}" for t in transitions)]
    return {"p.yaml": "\n".join(lines)}


def edges(protocol):
    return [str(each) for each in protocol.edges]
