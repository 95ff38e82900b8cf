"""Reads an application's file, and the specifications of its components."""

import posixpath
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from certification.engine.selection.applications.model import Application, Bound, Component, Link
from registry.descriptions.expressions.nodes import Apply, Constant, Node, Reference, conjuncts
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.expressions.parser import Names
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping, read_documents
from registry.descriptions.formats.native.entries import Entry, plain
from registry.descriptions.graphs import reached
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.specification import read_specification

KEYS = (
    *("application", "description", "start", "nodes", "components"),
    *("clocks", "variables", "loops", "edges"),
)
EDGE_KEYS = ("from", "to", "action", "when", "reset", "expect", "set", "description")
MOST_LOOPS = 3
MOST_EDGES = 200
MOST_COMPONENTS = 30

Opener = Callable[[list[str]], Bundle]


def read_application(bundle: Bundle, opener: Opener | None = None) -> Application:
    """`opener` gives the files at some paths; without one they are taken from the bundle."""
    entry = _find(bundle)
    entry.require("application", "start", "components", "edges")
    listed = entry.entry("components")
    edges = entry.entries("edges", "an edge", EDGE_KEYS)
    if not 0 < len(listed.values) <= MOST_COMPONENTS or len(edges) > MOST_EDGES:
        limits = f"1 to {MOST_COMPONENTS} components and at most {MOST_EDGES} edges"
        entry.refuse("components", f"an application has {limits}.")
    opener = opener or partial(_part_of, bundle)
    application = Application(
        place=entry.place,
        name=entry.text("application"),
        description=entry.text("description"),
        start=entry.text("start"),
        components={name: _component(listed, name, opener) for name in listed.values},
        links=(),
        clocks=entry.texts("clocks"),
        variables=plain(entry.entry("variables").values),
        loops=_loops(entry),
    )
    if application.start in application.components:
        entry.refuse("start", "'start' names the application's own node, not a component.")
    nodes = (application.start, *entry.texts("nodes"), *application.components)
    application = replace(application, links=tuple(_link(e, application, nodes) for e in edges))
    _check_reach(listed, application)
    return application


def _find(bundle: Bundle) -> Entry:
    found = [
        (name, document)
        for name in bundle.given
        if name.lower().endswith((".yaml", ".yml", ".json")) or len(bundle.given) == 1
        for document in read_documents(name, bundle.files[name])
        if isinstance(document, Mapping) and "application" in document
    ]
    if len(found) != 1:
        message = f"Give one file with the key 'application'. There are {len(found)} among these."
        raise SpecificationError.at(None, message)
    name, document = found[0]
    return Entry(document, Place(name, document.line), "an application", KEYS)


def _part_of(bundle: Bundle, paths: list[str]) -> Bundle:
    folders = tuple(f"{each}/" for each in paths)
    names = [each for each in bundle.given if each in paths or each.startswith(folders)]
    return Bundle(((each, bundle.files[each]) for each in names), bundle.files.get)


def _component(listed: Entry, name: str, opener: Opener) -> Component:
    listed.require(name)
    folder = posixpath.dirname(listed.place.file)
    bundle = opener([posixpath.normpath(posixpath.join(folder, e)) for e in listed.texts(name)])
    if not bundle.given:
        where = ", ".join(listed.texts(name))
        listed.refuse(name, f"there are no files at '{where}'. A zip keeps its folders.")
    specification = read_specification(bundle)
    if len(specification.protocols) != 1:
        has = len(specification.protocols)
        listed.refuse(name, f"a component has one interface and one protocol; '{name}' has {has}.")
    return Component(name=name, specification=specification, bundle=bundle)


def _loops(entry: Entry) -> int:
    loops = entry.values.get("loops", 1)
    if type(loops) is not int or not 0 <= loops <= MOST_LOOPS:
        entry.refuse("loops", f"'loops' is a whole number from 0 to {MOST_LOOPS}, not '{loops}'.")
    return loops


def _link(entry: Entry, application: Application, nodes: Collection[str]) -> Link:
    entry.require("from", "to", "action")
    source = application.components.get(entry.text("from"))
    known = (*application.variables, *(source.protocol.variables if source else ()))
    when = entry.condition("when", Names((), application.clocks))
    link = Link(
        place=entry.place,
        source=entry.text("from"),
        target=entry.text("to"),
        action=entry.text("action"),
        when=tuple(_bound(entry, each) for each in conjuncts(when)),
        reset=entry.texts("reset"),
        expect=entry.expressions("expect", Names(known)),
        set=entry.assignments(Names(known)),
    )
    entry.require_declared("from", [link.source], "components or nodes", nodes)
    entry.require_declared("to", [link.target], "components or nodes", nodes)
    entry.require_declared("reset", link.reset, "clocks", application.clocks)
    entry.require_declared("set", link.set, "variables", application.variables)
    for key, used in (("expect", link.expect), ("set", link.set.values())):
        strays = (r for each in used for r in each.references if r.root != "variables")
        entry.require_declared(
            key, [str(r).removeprefix("input.") for r in strays], "variables", known
        )
    return link


def _bound(entry: Entry, clause: Node) -> Bound:
    match clause:
        case Apply("<" | "<=" | ">" | ">=" as sign, (Reference("clocks", (clock,)), Constant(n))):
            if is_number(n):
                return Bound(str(clock), sign, float(n))
    message = "'when' compares one of the 'clocks' with seconds, as in 'c < 10'."
    raise SpecificationError.at(entry.place_of("when"), f"{message} Put data under 'expect'.")


def _check_reach(listed: Entry, application: Application) -> None:
    nodes = reached([application.start], lambda node: (e.target for e in application.leaving(node)))
    for name in application.components.keys() - nodes:
        listed.refuse(name, f"no edges lead from '{application.start}' to '{name}'. Add one.")
