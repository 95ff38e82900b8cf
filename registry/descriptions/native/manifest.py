"""Reads `audition.yaml`, which adds what the other files cannot say."""

from dataclasses import dataclass, field

from registry.descriptions.documents import Mapping
from registry.descriptions.expressions.parser import Names
from registry.descriptions.native.entries import Entry
from registry.descriptions.problems import Place
from registry.descriptions.suite import Inputs

MANIFEST_KEYS = ("name", "version", "description", "parameters", "safe", "inputs")


@dataclass(frozen=True)
class Manifest:
    name: str = ""
    version: str = ""
    description: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    safe: dict[str, Place] = field(default_factory=dict)
    inputs: dict[str, tuple[Place, Inputs]] = field(default_factory=dict)


def read_manifest(file: str, document: Mapping) -> Manifest:
    entry = Entry(document, Place(file, document.line), "audition.yaml", MANIFEST_KEYS)
    inputs = entry.entry("inputs")
    return Manifest(
        name=entry.text("name"),
        version=entry.text("version"),
        description=entry.text("description"),
        parameters=_parameters(entry),
        safe=dict.fromkeys(entry.texts("safe"), entry.place_of("safe")),
        inputs={
            name: (inputs.place_of(name), inputs.inputs(name, Names())) for name in inputs.values
        },
    )


def _parameters(entry: Entry) -> dict[str, str]:
    """A list of names, or a mapping from each name to what it is."""
    if not isinstance(entry.values.get("parameters"), Mapping):
        return dict.fromkeys(entry.texts("parameters"), "")
    described = entry.entry("parameters")
    return {name: described.text(name) for name in described.values}
