"""Draws an application as an SVG that a page can embed and paint, as it does a protocol's.

Each node is a `<g class="state">`. A component's also has the class `component`, and `is-STATE`
where a state is given.
"""

from collections.abc import Mapping
from functools import partial

import pygraphviz
from lxml import etree

from certification.engine.selection.applications.model import Application, Link
from registry.descriptions.exports.dot import FONT, label_of, laid_out
from registry.descriptions.wording import printable


def drawing(application: Application, states: Mapping[str, tuple[str, str]] | None = None) -> str:
    """`states` gives components a state, such as `ready`, and a caption under their name."""
    svg = laid_out(partial(_graph, application, states or {}))
    etree.strip_elements(svg, "{*}title")
    etree.strip_attributes(svg, "id")
    svg.attrib.update({"class": "protocol application", "role": "img"})
    svg.set("aria-label", printable(application.name))
    return etree.tostring(svg, encoding="unicode")


def _graph(application: Application, states: Mapping[str, tuple[str, str]]) -> pygraphviz.AGraph:
    graph = pygraphviz.AGraph(directed=True, strict=False, bgcolor="transparent", rankdir="LR")
    graph.node_attr.update(FONT, shape="box", margin="0.22,0.12")
    graph.edge_attr.update(FONT, fontsize="11", arrowsize="0.8")
    keys = {name: f"state-{index}" for index, name in enumerate(application.nodes)}
    for name, key in keys.items():
        state, caption = states.get(name, ("", ""))
        is_component = name in application.components
        classes = ["state", *["component"] * is_component, *[f"is-{state}"] * state.isalpha()]
        label = "\\n".join(map(label_of, filter(None, (name, caption))))
        style = "rounded" if is_component else "bold"
        graph.add_node(key, label=label, style=style, **{"class": " ".join(classes)})
    for link in application.links:
        label = label_of(_text(link))
        graph.add_edge(keys[link.source], keys[link.target], label=label)
    return graph


def _text(link: Link) -> str:
    when = f" [{' and '.join(map(str, link.when))}]" * bool(link.when)
    reset = f" / {', '.join(f'{each} = 0' for each in link.reset)}" * bool(link.reset)
    return f"{link.action}{when}{reset}"
