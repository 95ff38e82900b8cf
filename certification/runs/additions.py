"""Tests that another party adds to a specification. Runs in the sandbox, without Django.

They are run apart from the specification's own. Side by side, behaviour is wrong only when it
follows none of the protocols, so each party's protocol would excuse what the other's forbids.
"""

from dataclasses import replace

from certification.engine.options import Options
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.formats.wsdl.model import WsdlInterface
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.reading import Files

FOLDER = "(added)/"
NO_MANIFEST = "this belongs to a whole specification. Add its interface too, or leave it out."


def with_additions(files: Files, added: Files, options: Options) -> tuple[Specification, Options]:
    specification = read_additions(files, added)
    interface = specification.interface
    bindings = [b.name for b in interface.bindings] if isinstance(interface, WsdlInterface) else []
    only_suites = not is_whole(Bundle(added)) and not _added_protocols(specification)
    return specification, replace(
        options,
        profile="",
        strategies=("suite",) if only_suites else options.strategies,
        binding=options.binding if options.binding in bindings else None,
    )


def is_whole(bundle: Bundle) -> bool:
    """Whether the files are a specification, rather than suites and protocols for another."""
    contents = recognise(bundle)
    if contents.wsdls or contents.of_kind("openapi"):
        return True
    for name, _ in contents.of_kind("manifest"):
        raise SpecificationError.at(Place(name), NO_MANIFEST)
    return False


def read_additions(files: Files, added: Files) -> Specification:
    claimed = read_specification(Bundle(files))
    if is_whole(bundle := Bundle(added)):
        return _no_safer(read_specification(bundle), claimed)
    joined = read_specification(Bundle([*files, *((FOLDER + name, each) for name, each in added)]))
    suites = [each for each in joined.suites if each.place.file.startswith(FOLDER)]
    tested = replace(claimed, suites=suites, drawings=[], params=joined.params)
    if not (protocols := _added_protocols(joined)):
        return tested  # the claimed protocols still lend their tokens, and lead the service home
    steps = [step for each in protocols for step in each.setup]
    steps += [step for suite in suites for case in suite.cases for step in case.steps]
    named = {name for each in protocols for name in each.operations} | {s.call for s in steps}
    operations = {n: each for n, each in claimed.interface.operations.items() if n in named}
    interface = replace(claimed.interface, operations=operations)
    return replace(tested, protocols=protocols, interface=interface)


def _added_protocols(specification: Specification) -> list[Protocol]:
    return [each for each in specification.protocols if each.place.file.startswith(FOLDER)]


def _no_safer(own: Specification, claimed: Specification) -> Specification:
    """The provider agreed to the claimed specification's word on side effects, and no other."""
    for name, operation in own.interface.operations.items():
        if isinstance(operation, RestOperation):
            agreed = operation.method in ("GET", "HEAD")
        else:
            agreed = (
                name in claimed.interface.operations and claimed.interface.operations[name].safe
            )
        operation.safe &= agreed
    return own
