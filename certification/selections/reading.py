"""Reads and writes for searches, with no call to any service. Runs in the sandbox."""

from contextlib import suppress

from certification.engine.selection.adapters.client import client_source
from certification.engine.selection.applications.paths import component_paths, graph_paths, told
from certification.engine.selection.applications.reader import read_application
from certification.engine.selection.examples import Examples, read_examples
from certification.engine.selection.ranking import digest_of
from certification.engine.selection.signatures import Signature, signatures_of, stored
from certification.engine.selection.wrappers import restored_wrapper
from certification.selections.requirement import Requirement, offered_interface
from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import text_of
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files

MOST_REQUIRED = 100  # operations, as they are ranked in the web process
LONGEST_TYPED = 200_000


def index_of(files: Files) -> Plain:
    signatures = signatures_of(read_specification(Bundle(files)).interface)
    return {"digest": digest_of(signatures), "signatures": stored(signatures)}


def required(requirement: Requirement) -> Plain:
    """A search's `signatures` and `outline`."""
    return _required(requirement.read()[0], text=_editable(requirement.examples))


def application(files: Files) -> Plain:
    read = read_application(bundle := Bundle(files))
    components = {
        name: _required(
            read_examples(each.specification),
            paths=[told((path,)) for path in component_paths(read, name)],
        )
        for name, each in read.components.items()
    }
    facts = {"name": read.name, "description": read.description, "components": components}
    paths = list(map(told, graph_paths(read)))
    return dict(storable(facts | {"paths": paths})) | {"files": list(bundle.files.items())}


def drawn(files: Files, states: dict[str, tuple[str, str]]) -> str:
    from certification.engine.selection.applications.drawing import drawing  # Graphviz is slow

    return drawing(read_application(Bundle(files)), states)


def suite(requirement: Requirement, operations: list[str] | None) -> str:
    """The reduced suite for these operations, or else the exhaustive one."""
    examples, _ = requirement.read()
    made = examples.exhaustive() if operations is None else examples.reduced(operations)
    return suite_yaml(made) if made.cases else ""


def client(
    requirement: Requirement,
    files: Files,
    names: list[str],
    wrapper: Plain,
    endpoint: str,
    binding: str | None,
) -> str:
    interface = offered_interface(bundle := Bundle(files), names)
    examples, _ = requirement.read()
    return client_source(examples, interface, bundle, restored_wrapper(wrapper), endpoint, binding)


def _required(examples: Examples, **more: object) -> Plain:
    interface = examples.required.interface
    if not 0 < len(signatures := signatures_of(interface)) <= MOST_REQUIRED:
        raise SpecificationError.at(
            Place(interface.file),
            f"a required interface has 1 to {MOST_REQUIRED} operations that can be called, and "
            f"this has {len(signatures)}. Keep only those that you need.",
        )
    outline = {
        "kind": interface.kind,
        "operations": [each.name for each in signatures],
        "columns": _columns(signatures),
        "examples": len(examples.cases),
        "exhaustive_cases": len(examples.exhaustive().cases),
        "gaps": examples.gaps(),
        "notes": examples.notes,
        "params": list(examples.required.params),
    }
    return {"signatures": stored(signatures), "outline": storable(outline | more)}


def _editable(examples: tuple[str, bytes] | None) -> str:
    """Empty where a page could not show them, such as XML in an encoding of its own."""
    with suppress(SpecificationError):
        if examples and len(examples[1]) <= LONGEST_TYPED // 2:  # a browser may double line ends
            return text_of(*examples)
    return ""


def _columns(signatures: list[Signature]) -> list[str]:
    """Of a table of examples."""
    inputs = [leaf.name for each in signatures for leaf in each.inputs]
    results = [
        f"result.{leaf.name}" if each.outputs[1:] else "result"
        for each in signatures
        for leaf in each.outputs
    ]
    return list(dict.fromkeys(["operation", *inputs, *results, "fault"]))
