"""Draws a protocol as an SVG that a page can embed and paint.

Each state is a `<g class="state" data-state="N">`, by its index in `protocol.states`, and each edge
a `<g class="edge" data-edge="N">`, by its index in `protocol.edges`. Further classes are `initial`,
`final`, `start` (the dot and its arrow), `fault`, `timed` and `unreadable`. Lines and text take
`currentColor`, so a style sheet gives every colour. There are no ids to clash on a page.

An edge that stays in its state is a line inside that state, with the class `internal`.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock

import pygraphviz
from lxml import etree

from registry.descriptions.files import xml
from registry.descriptions.model.protocol import Edge, Protocol
from registry.descriptions.problems import SpecificationError
from registry.descriptions.wording import clipped, printable

MAX_EDGES = 300
MAX_LABEL = 56
FONT = {"fontname": "Helvetica", "fontsize": "12"}
GRAPHVIZ = Lock()  # it keeps its state in globals


def _load_fonts_quietly() -> None:
    """Graphviz bundles an old Fontconfig, which grumbles once at the system's newer settings."""
    graph, errors = pygraphviz.AGraph(), os.dup(2)
    graph.add_node("text", **FONT)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        graph.layout("dot")
    finally:
        os.dup2(errors, 2)
        os.close(errors)


_load_fonts_quietly()  # now, while no other thread has anything to say


def diagram(protocol: Protocol) -> str:
    """Raises `SpecificationError` for a protocol too large to draw."""
    if max(len(protocol.edges), len(protocol.states)) > MAX_EDGES:
        message = f"a diagram shows at most {MAX_EDGES} transitions. Export this one as YAML."
        raise SpecificationError.at(protocol.place, message)
    svg = laid_out(partial(_graph, protocol))
    titles = {"state": protocol.states, "edge": protocol.edges}
    for group in svg.findall(".//{*}g[@id]"):
        kind, _, index = group.attrib["id"].partition("-")
        if kind == "state":
            _group_lines(group, _staying(protocol, protocol.states[int(index)]))
    for element in svg.iter("*"):
        kind, _, index = element.attrib.pop("id", "").partition("-")
        if (title := element.find("{*}title")) is not None:
            title.text = printable(str(titles[kind][int(index)])) if index else ""
        if index:
            element.set(f"data-{kind}", index)
    svg.attrib.update({"class": "protocol", "role": "img", "aria-label": printable(protocol.name)})
    return etree.tostring(svg, encoding="unicode")


def laid_out(build: Callable[[], pygraphviz.AGraph]) -> xml.Element:
    """A graph as SVG whose lines and text take `currentColor`."""
    with GRAPHVIZ:
        graph = build()
        drawn = graph.draw(format="svg", prog="dot")
        graph.close()
    svg = xml.parse("diagram", drawn)
    for element in svg.iter("*"):
        is_text = xml.local(str(element.tag)) == "text"
        for paint in ("fill", "stroke"):
            if element.get(paint, "none") != "none" or (is_text and paint == "fill"):
                element.set(paint, "currentColor")
    return svg


def _staying(protocol: Protocol, state: str) -> dict[int, Edge]:
    return {i: edge for i, edge in enumerate(protocol.edges) if edge.source == state == edge.target}


def _group_lines(state: xml.Element, edges: dict[int, Edge]) -> None:
    """Makes each line under the state's name an edge of its own."""
    lines = state.findall("{*}text")[::-1]
    for line, (index, edge) in zip(lines, reversed(edges.items()), strict=False):
        classes = f"edge internal {_looks(edge)['class']}".strip()
        group = etree.Element(state.tag, {"id": f"edge-{index}", "class": classes})
        state.replace(line, group)
        etree.SubElement(group, xml.tag_of(state).removesuffix("g") + "title")
        group.append(line)


def _graph(protocol: Protocol) -> pygraphviz.AGraph:
    graph = pygraphviz.AGraph(directed=True, strict=False, bgcolor="transparent", nslimit="4")
    graph.node_attr.update(FONT, shape="box", style="rounded", margin="0.18,0.08")
    graph.edge_attr.update(FONT, fontsize="11", arrowsize="0.8")
    keys = {state: f"state-{index}" for index, state in enumerate(protocol.states)}
    graph.add_node("start", shape="point", style="filled", width="0.14", **{"class": "start"})
    for state, key in keys.items():
        marks = {
            "state": True,
            "initial": state == protocol.initial,
            "final": state in protocol.final,
        }
        rims = 2 if marks["final"] else 1
        inside = (label_of(each.transition.label) for each in _staying(protocol, state).values())
        label = label_of(state) + "\\n" + "".join(f"{line} \\l" for line in inside)
        graph.add_node(key, id=key, label=label, peripheries=rims, **_classes(marks))
    graph.add_edge("start", keys[protocol.initial], **{"class": "start"})
    for index, edge in enumerate(protocol.edges):
        if edge.source == edge.target:
            continue
        looks = {"id": f"edge-{index}", "label": label_of(edge.transition.label), **_looks(edge)}
        graph.add_edge(keys[edge.source], keys[edge.target], **looks)
    return graph


def _looks(edge: Edge) -> dict[str, str]:
    each = edge.transition
    marks = {"fault": each.fault, "timed": each.after, "unreadable": each.pre.is_unreadable}
    style = "dashed" if each.after else "solid"
    return {"style": style, **_classes({name: bool(value) for name, value in marks.items()})}


def _classes(marks: dict[str, bool]) -> dict[str, str]:
    return {"class": " ".join(name for name, applies in marks.items() if applies)}


def label_of(text: str) -> str:
    """Graphviz reads escapes and entities in a label, and one in angle brackets as HTML."""
    shown = clipped(printable(text), MAX_LABEL)
    return " " + shown.replace("\\", "\\\\").replace("&", "&amp;") + " "
