"""Reads `audition.yaml`, which adds what the other files cannot say."""

from dataclasses import dataclass, field

from registry.descriptions.expressions.parser import Names
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.formats.native.requirements import read_profiles, read_requirements
from registry.descriptions.model.requirements import Profile, Requirement
from registry.descriptions.model.suite import Inputs
from registry.descriptions.problems import Place

MANIFEST_KEYS = (
    *("name", "version", "description", "parameters", "safe", "inputs", "drawings"),
    *("requirements", "profiles", "depends"),
)
DRAWING_KEYS = (
    *("labels", "phrases", "initial", "variables", "clocks"),
    *("inputs", "setup", "gaps", "ignore"),
)
LABEL_KEYS = (
    *("call", "after", "automatic", "ignore", "inputs", "pre", "post", "set"),
    *("fault", "within", "reset", "requirement", "level"),
)


@dataclass(frozen=True)
class Manifest:
    name: str = ""
    version: str = ""
    description: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    safe: dict[str, Place] = field(default_factory=dict)
    inputs: dict[str, tuple[Place, Inputs]] = field(default_factory=dict)
    requirements: dict[str, Requirement] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    depends: dict[str, str] = field(default_factory=dict)
    # Read only once the drawing is known, since its variables give the names their meaning.
    drawings: dict[str, Entry] = field(default_factory=dict)


def read_manifest(file: str, document: Mapping) -> Manifest:
    entry = Entry(document, Place(file, document.line), "audition.yaml", MANIFEST_KEYS)
    inputs, drawings = entry.entry("inputs"), entry.entry("drawings")
    requirements = read_requirements(entry)
    return Manifest(
        name=entry.text("name"),
        version=entry.text("version"),
        description=entry.text("description"),
        parameters=_parameters(entry),
        safe=dict.fromkeys(entry.texts("safe"), entry.place_of("safe")),
        inputs={
            name: (inputs.place_of(name), inputs.inputs(name, Names())) for name in inputs.values
        },
        requirements=requirements,
        profiles=read_profiles(entry, requirements),
        depends=_depends(entry),
        drawings={name: drawings.entry(name, DRAWING_KEYS) for name in drawings.values},
    )


def _depends(entry: Entry) -> dict[str, str]:
    """Where each dependency is to be found, by name. In a list, a path's last part names it."""
    if not isinstance(entry.values.get("depends"), Mapping):
        return {each.rstrip("/").rpartition("/")[2]: each for each in entry.texts("depends")}
    named = entry.entry("depends")
    return {name: named.text(name) or name for name in named.values}


def _parameters(entry: Entry) -> dict[str, str]:
    """A list of names, or a mapping from each name to what it is."""
    if not isinstance(entry.values.get("parameters"), Mapping):
        return dict.fromkeys(entry.texts("parameters"), "")
    described = entry.entry("parameters")
    return {name: described.text(name) for name in described.values}
