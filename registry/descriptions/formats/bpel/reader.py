"""Reads a WS-BPEL 2.0 or BPEL4WS 1.1 process, with the files that it imports."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from registry.descriptions.files import xml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel import vendors
from registry.descriptions.formats.bpel.activities import READERS, read_root
from registry.descriptions.formats.bpel.catalogue import Catalogue, refuse
from registry.descriptions.formats.bpel.declarations import is_yes, listed
from registry.descriptions.formats.bpel.model import BPEL, BPEL_11, Activity, Flow, Process, Scope
from registry.descriptions.formats.bpel.names import Names, Reading
from registry.descriptions.formats.recognition import is_process, root_tags
from registry.descriptions.formats.wsdl.format import SCHEMA_ROOT, WSDL_ROOT
from registry.descriptions.formats.xsd.nodes import Node, Source
from registry.descriptions.problems import Place, Problem, SpecificationError, did_you_mean
from registry.descriptions.wording import series

VERSIONS = {BPEL: "2.0", BPEL_11: "1.1"}
MOST_ACTIVITIES = 5_000
DEEPEST = 100
OTHER_ELEMENTS = (
    "process import extensions extension documentation partnerLinks partnerLink partners partner "
    "messageExchanges messageExchange variables variable correlationSets correlationSet "
    "correlations correlation faultHandlers catch catchAll compensationHandler terminationHandler "
    "eventHandlers onEvent onMessage onAlarm for until repeatEvery links link sources source "
    "targets target joinCondition transitionCondition condition elseif else case otherwise copy "
    "extensionAssignOperation from to query literal fromParts fromPart toParts toPart "
    "startCounterValue finalCounterValue completionCondition branches"
)
ELEMENTS = {*READERS, *OTHER_ELEMENTS.split()}
OPAQUE = ("literal", "documentation", *vendors.WRAPPERS)


def read_process(bundle: Bundle) -> Process:
    """Raises `SpecificationError` unless the files hold one process that can be run."""
    tags = root_tags(bundle)
    file = _only_process(bundle, [name for name, tag in tags.items() if is_process(tag)])
    element = xml.parse(file, bundle.files[file])
    root = Node(element, Source(file, element, element.get("targetNamespace", "")))
    if (version := VERSIONS.get(xml.namespace_of(xml.tag_of(element)))) is None:
        refuse(root, f"this is no executable process of WS-BPEL 2.0 or BPEL4WS 1.1. Use {BPEL}.")
    beside = [name for name, tag in tags.items() if tag in (WSDL_ROOT, SCHEMA_ROOT)]
    imported, missing = _imports(bundle, root)
    if imported and not missing:
        with suppress(SpecificationError):  # engines also load what merely lies beside a process
            return _read(root, version, Catalogue(bundle, imported), missing)
    try:
        files = list(dict.fromkeys(imported + beside))
        return _read(root, version, Catalogue(bundle, files), missing)
    except SpecificationError as error:
        raise SpecificationError(*missing, *error.problems) from error


def with_neighbours(paths: Sequence[Path]) -> list[Path]:
    """Beside a .bpel file lie the WSDL files that it needs. In BPEL4WS 1.1 it imports none."""
    folders = [each.parent for each in paths if each.suffix.lower() == ".bpel"]
    return [*paths, *(file for each in folders for file in sorted(each.glob("*.wsdl")))]


def _only_process(bundle: Bundle, files: list[str]) -> str:
    if len(files) > 1:
        raise SpecificationError.at(
            None, f"There are several processes: {series(files)}. Give one."
        )
    if files:
        return files[0]
    for name in (each for each in bundle.given if each.lower().endswith(".bpel")):
        found = xml.local(xml.tag_of(xml.parse(name, bundle.files[name])))
        raise SpecificationError.at(Place(name), f"a process starts with <process>, not <{found}>.")
    raise SpecificationError.at(None, "These files hold no BPEL process. Add the .bpel file.")


def _imports(bundle: Bundle, root: Node) -> tuple[list[str], list[Problem]]:
    found, missing = [], []
    for each in (each for each in root.children("import") if each.get("location")):
        if name := bundle.follow(root.source.file, each.get("location")):
            found.append(name)
        else:
            remedy = "Save that file beside this one, or add it to the upload."
            missing.append(
                each.problem(f"the import '{each.get('location')}' is missing. {remedy}")
            )
    return list(dict.fromkeys(found)), missing


def _read(root: Node, version: str, catalogue: Catalogue, missing: list[Problem]) -> Process:
    reading = Reading(catalogue, root.source.file, is_old=version == "1.1")
    if sum(1 for each in root.descendants() if each.kind in READERS) > MOST_ACTIVITIES:
        refuse(root, f"a process may hold at most {MOST_ACTIVITIES:,} activities.")
    _check_elements(root, reading, 0)
    scope = read_root(root, Names(reading))
    declared = listed(root, "extension")
    for each in declared:
        reading.note_extension(each, each.get("namespace"), "Audition does not implement it.")
    binding = [each.get("namespace") for each in declared if is_yes(each, "mustUnderstand")]
    warnings = [*missing, *catalogue.definitions.warnings, *reading.warnings]
    process = Process(
        name=root.name or "process",
        file=root.source.file,
        version=version,
        root=scope,
        catalogue=catalogue,
        links=reading.links,
        style_sheets=reading.style_sheets,
        extensions=list(reading.extensions.values()),
        demands=[reading.extensions[each] for each in binding],
        warnings=list(dict.fromkeys(warnings)),
    )
    if not any(port.starts for port in process.inbound):
        refuse(root, 'nothing starts this process. Give a <receive> createInstance="yes".')
    _check_links(process)
    _check_handlers(scope, "")
    return process


def _check_elements(node: Node, reading: Reading, depth: int) -> None:
    """A misspelt or foreign element would otherwise be passed over in silence."""
    if depth > DEEPEST:
        refuse(node, f"a process may be nested at most {DEEPEST} deep.")
    for key in map(str, node.element.attrib):
        if (space := xml.namespace_of(key)) and not space.startswith("http://www.w3.org/"):
            what = f"the attribute '{xml.local(key)}' of {space}"
            reading.note_extension(node, what, "It has no effect.")
    if node.kind in OPAQUE or (node.kind == "from" and reading.is_old):
        return
    for child in (Node(each, node.source) for each in node.element):
        if vendors.is_foreign(child, node):
            space = xml.namespace_of(xml.tag_of(child.element))
            if not vendors.does_work(child, node):
                reading.note_extension(child, f"<{child.kind}> of {space}", "It has no effect.")
        elif child.kind in ELEMENTS:
            _check_elements(child, reading, depth + 1)
        else:
            refuse(child, f"BPEL has no <{child.kind}>.{did_you_mean(child.kind, ELEMENTS)}")


def _check_links(process: Process) -> None:
    activities = process.activities.values()
    sources = Counter(link for each in activities for link in each.sources)
    targets = Counter(link for each in activities for link in each.targets)
    for flow in (each for each in activities if isinstance(each, Flow)):
        for link in flow.links:
            if targets[link] and sources[link] != 1:
                message = f"the link '{link.name}' needs one source, and has {sources[link]}."
                raise SpecificationError.at(flow.place, message)
    starts = {link: each.id for each in activities for link in each.sources}
    try:
        TopologicalSorter(
            {e.id: [starts[link] for link in e.targets] for e in activities}
        ).prepare()
    except CycleError as error:
        message = f"the links between {series(error.args[1][1:])} form a circle. Remove one."
        raise SpecificationError.at(process.activities[error.args[1][0]].place, message) from error


def _check_handlers(activity: Activity, handlers: str) -> None:
    """`handlers` has a word for each kind of handler that the activity is in."""
    needs = {"rethrow": "fault", "compensate": "handler", "compensateScope": "handler"}
    if needs.get(activity.kind, "") not in handlers:
        where = "a catch" if activity.kind == "rethrow" else "a catch or a handler"
        raise SpecificationError.at(activity.place, f"<{activity.kind}> can stand only in {where}.")
    inside = {}
    if isinstance(activity, Scope):
        inside = {each.activity: "handler" for each in activity.arms if each not in activity.events}
        inside |= {each.activity: "fault handler" for each in activity.catches}
    for child in activity.children:
        _check_handlers(child, handlers + inside.get(child, ""))
