"""An interface with its protocols and suites, read from a bundle of files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from registry.descriptions.bundle import Bundle
from registry.descriptions.documents import Mapping
from registry.descriptions.interface import Interface
from registry.descriptions.native.manifest import Manifest, read_manifest
from registry.descriptions.native.protocols import read_protocol
from registry.descriptions.native.suites import read_suite
from registry.descriptions.problems import Place, Problem, SpecificationError, did_you_mean
from registry.descriptions.protocol import Protocol
from registry.descriptions.recognition import Contents, recognise
from registry.descriptions.references import References
from registry.descriptions.suite import Inputs, Suite

Part = TypeVar("Part")


@dataclass(eq=False, kw_only=True)
class Parts:
    """What some files hold. Without an interface they can be inspected, but not run."""

    interface: Interface | None
    protocols: list[Protocol]
    suites: list[Suite]
    name: str
    version: str = ""
    description: str = ""
    params: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, Inputs] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class Specification(Parts):
    interface: Interface


def read_specification(bundle: Bundle) -> Specification:
    parts = read_parts(bundle)
    if not isinstance(parts, Specification):
        message = "There is no interface among these files. Add the WSDL or OpenAPI document."
        raise SpecificationError.at(None, message)
    return parts


def read_parts(bundle: Bundle) -> Parts:
    """Raises one `SpecificationError` with the problems of all the files."""
    contents = recognise(bundle)
    protocols = _read_each(contents, "protocol", read_protocol)
    suites = _read_each(contents, "suite", read_suite)
    manifests = _read_each(contents, "manifest", read_manifest)
    if contents.problems:
        raise SpecificationError(*contents.problems)
    _only_one("audition.yaml", [name for name, _ in contents.of_kind("manifest")])
    manifest = manifests[0] if manifests else Manifest()
    warnings = [problem for protocol in protocols for problem in _stray_states(protocol)]
    if (interface := _read_interface(bundle, contents)) is None:
        if not (protocols or suites):
            raise _nothing_found(bundle)
        name = (protocols or suites)[0].name
        return Parts(
            interface=None, protocols=protocols, suites=suites, name=name, warnings=warnings
        )
    unused = [name for name in contents.others if name not in bundle.followed]
    specification = Specification(
        interface=interface,
        protocols=protocols,
        suites=suites,
        name=manifest.name or interface.name,
        version=manifest.version,
        description=manifest.description or interface.documentation,
        inputs={name: inputs for name, (_, inputs) in manifest.inputs.items()},
        warnings=[*warnings, *(Problem(Place(name), UNUSED) for name in unused)],
    )
    _link(specification, manifest)
    return specification


UNUSED = "this is no interface, protocol or suite, and nothing refers to it. It is not used."


def _read_each(contents: Contents, kind: str, read: Callable[[str, Mapping], Part]) -> list[Part]:
    parts = []
    for name, document in contents.of_kind(kind):
        try:
            parts.append(read(name, document))
        except SpecificationError as error:
            contents.problems += error.problems
    return parts


def _read_interface(bundle: Bundle, contents: Contents) -> Interface | None:
    # Each reader brings libraries that the other's users should not wait for.
    documents = contents.of_kind("openapi")
    described = [each for each in documents if each[1].get("paths")] or documents
    _only_one("interface", contents.wsdls[:1] + [name for name, _ in described])
    if contents.wsdls:
        from registry.descriptions.wsdl.reader import read_wsdl

        return read_wsdl(bundle, contents.wsdls)
    if described:
        from registry.descriptions.openapi.reader import read_openapi

        return read_openapi(bundle, *described[0])
    return None


def _only_one(what: str, files: list[str]) -> None:
    if len(files) > 1:
        message = f"a specification has one {what}, and {files[0]} is one already. Leave one out."
        raise SpecificationError.at(Place(files[1]), message)


def _nothing_found(bundle: Bundle) -> SpecificationError:
    place = Place(bundle.given[0]) if len(bundle.given) == 1 else None
    found = "this is no" if place else "These files hold no"
    return SpecificationError.at(place, f"{found} WSDL, OpenAPI document, protocol or suite.")


def _stray_states(protocol: Protocol) -> list[Problem]:
    problems = []
    for state in protocol.states:
        if state not in protocol.reachable:
            leaving = protocol.edges_from(state)
            place = leaving[0].transition.place if leaving else protocol.place
            hint = did_you_mean(state, sorted(protocol.reachable))
            problems.append(Problem(place, f"nothing leads to the state '{state}'.{hint}"))
    return problems


def _link(specification: Specification, manifest: Manifest) -> None:
    references = References(specification.interface)
    for protocol in specification.protocols:
        references.check_protocol(protocol)
    for step in (s for suite in specification.suites for c in suite.cases for s in c.steps):
        references.check_call(step)
    for name, place in manifest.safe.items():
        if operation := references.operation(place, name):
            operation.safe = True
    for name, (place, inputs) in manifest.inputs.items():
        if (operation := references.operation(place, name)) and not operation.defect:
            references.check_inputs(place, operation, inputs)
    if references.problems:
        raise SpecificationError(*references.problems)
    specification.params = references.params | manifest.parameters
