"""An interface with its protocols and suites, read from a bundle of files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from registry.descriptions.checking.lint import case_problems, stray_states, type_problems
from registry.descriptions.checking.references import References
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.base import Contents
from registry.descriptions.formats.native.manifest import Manifest, read_manifest
from registry.descriptions.formats.native.protocols import read_protocol
from registry.descriptions.formats.native.suites import read_suite
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.literal.templates import params_in
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.profiles import Reach
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.requirements import Profile, Requirement
from registry.descriptions.model.suite import Case, Inputs, Suite
from registry.descriptions.problems import Place, Problem, SpecificationError, did_you_mean

if TYPE_CHECKING:
    from registry.descriptions.formats.drawings.drawing import Drawing

Part = TypeVar("Part")


@dataclass(eq=False, kw_only=True)
class Parts:
    """What some files hold. Without an interface they can be inspected, but not run."""

    interface: Interface | None
    protocols: list[Protocol]
    suites: list[Suite]
    name: str
    drawings: list["Drawing"] = field(default_factory=list)  # those among the protocols
    version: str = ""
    description: str = ""
    params: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, Inputs] = field(default_factory=dict)
    requirements: dict[str, Requirement] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    depends: dict[str, str] = field(default_factory=dict)  # a path or a registered name, by name
    warnings: list[Problem] = field(default_factory=list)

    @property
    def cases(self) -> list[Case]:
        return [case for suite in self.suites for case in suite.cases]

    def tests(self) -> list[Transition | Case]:
        """All that may name a requirement."""
        transitions = (each for protocol in self.protocols for each in protocol.transitions)
        return [*transitions, *self.cases]


@dataclass(eq=False, kw_only=True)
class Specification(Parts):
    interface: Interface

    def reach_of(self, profile: str) -> Reach:
        chosen = self.profiles[profile]
        return Reach(chosen, self.requirements, self.interface, self.protocols, self.suites)


def read_specification(bundle: Bundle) -> Specification:
    parts = read_parts(bundle)
    if not isinstance(parts, Specification):
        message = "There is no interface among these files. Add the WSDL or OpenAPI document."
        raise SpecificationError.at(None, message)
    return parts


def read_parts(bundle: Bundle) -> Parts:
    """Raises one `SpecificationError` with the problems of all the files."""
    contents = recognise(bundle)
    protocols = _read_each(contents, "protocol", read_protocol) + contents.protocols
    suites = _read_each(contents, "suite", read_suite) + contents.suites
    manifests = _read_each(contents, "manifest", read_manifest)
    if contents.problems:
        raise SpecificationError(*contents.problems)
    _only_one("audition.yaml", [name for name, _ in contents.of_kind("manifest")])
    manifest = manifests[0] if manifests else Manifest()
    interface = _read_interface(bundle, contents)
    drawings, warnings = _read_drawings(contents, interface, manifest, protocols)
    protocols += [each.protocol for each in drawings]
    for project in contents.projects:
        suites += project.suites_for(interface)
        warnings += project.warnings
    warnings += [each for p in protocols for each in (*p.gaps, *stray_states(p))]
    names = [each.name for each in (interface, *contents.projects, *protocols, *suites) if each]
    if not names:
        raise _nothing_found(bundle)
    unused = [name for name in contents.others if name not in bundle.followed]
    parts = Parts(
        interface=interface,
        protocols=protocols,
        suites=suites,
        drawings=drawings,
        name=manifest.name or names[0],
        version=manifest.version or (interface.version if interface else ""),
        description=manifest.description or (interface.documentation if interface else ""),
        inputs={name: inputs for name, (_, inputs) in manifest.inputs.items()},
        requirements=manifest.requirements,
        profiles=manifest.profiles,
        depends=manifest.depends,
        warnings=[*warnings, *(Problem(Place(name), UNUSED) for name in unused)],
    )
    _tie_to_requirements(parts)
    return _linked(Specification(**vars(parts)), manifest) if interface else parts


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
        from registry.descriptions.formats.wsdl.reader import read_wsdl

        return read_wsdl(bundle, contents.wsdls)
    if described:
        from registry.descriptions.formats.openapi.reader import read_openapi

        return read_openapi(bundle, *described[0])
    return next(filter(None, (each.interface() for each in contents.projects)), None)


def _read_drawings(
    contents: Contents, interface: Interface | None, manifest: Manifest, natives: list[Protocol]
) -> tuple[list["Drawing"], list[Problem]]:
    if not (contents.charts or manifest.drawings):
        return [], []
    from registry.descriptions.formats.drawings.selection import choose_drawings  # slow to import

    drawings, warnings = choose_drawings(contents.charts, interface, manifest.drawings)
    protocols = [*natives, *(each.protocol for each in drawings)]
    for drawing in drawings if interface else ():
        drawing.widen(protocols)
    return drawings, warnings


def _only_one(what: str, files: list[str]) -> None:
    if len(files) > 1:
        message = f"a specification has one {what}, and {files[0]} is one already. Leave one out."
        raise SpecificationError.at(Place(files[1]), message)


def _nothing_found(bundle: Bundle) -> SpecificationError:
    place = Place(bundle.given[0]) if len(bundle.given) == 1 else None
    found = "this is no" if place else "These files hold no"
    return SpecificationError.at(
        place, f"{found} WSDL, OpenAPI document, protocol, state diagram or suite."
    )


def _tie_to_requirements(parts: Parts) -> None:
    """A test is never stricter than the requirement that it checks."""
    unlisted: dict[str, Place] = {}
    for test in parts.tests() if parts.requirements else ():
        if requirement := parts.requirements.get(test.requirement):
            test.level = "should" if requirement.level == "should" else test.level
        elif test.requirement:
            unlisted.setdefault(test.requirement, test.place)
    for name, place in unlisted.items():
        hint = did_you_mean(name, parts.requirements)
        message = f"audition.yaml does not list the requirement '{name}', so every profile has it."
        parts.warnings.append(Problem(place, message + hint))


def _linked(specification: Specification, manifest: Manifest) -> Specification:
    references = References(specification.interface)
    for protocol in specification.protocols:
        references.check_protocol(protocol)
    cases = specification.cases
    for case in cases:
        references.check_case(case)
    for name, place in manifest.safe.items():
        if operation := references.operation(place, name):
            operation.safe = True
    for name, (place, inputs) in manifest.inputs.items():
        if (operation := references.operation(place, name)) and not operation.defect:
            references.check_inputs(place, operation, inputs)
    for requirement in manifest.requirements.values():
        for name in requirement.operations:
            references.operation(requirement.place, name)
    if references.problems:
        raise SpecificationError(*references.problems)
    reaches = map(specification.reach_of, manifest.profiles)
    if problems := [each for reach in reaches for each in reach.problems()]:
        raise SpecificationError(*problems)
    _check_types(specification, cases)
    needs = ((c, name) for c in cases if c.steps for each in c.script for name in params_in(each))
    templated = {name: "" for case, name in needs if name not in case.secrets}
    specification.params = references.params | templated | manifest.parameters
    return specification


def _check_types(specification: Specification, cases: list[Case]) -> None:
    interface = specification.interface
    found = [each for p in specification.protocols for each in type_problems(p, interface)]
    found += [each for case in cases for each in case_problems(case, interface)]
    if errors := [problem for problem, is_error in found if is_error]:
        raise SpecificationError(*dict.fromkeys(errors))
    specification.warnings += [problem for problem, _ in found]
