"""Draws who depends on whom."""

from collections.abc import Sequence
from functools import partial

import pygraphviz
from lxml import etree

from certification.proxies.models import Dependency, Target
from registry.descriptions.exports.dot import FONT, laid_out
from registry.descriptions.wording import clipped, printable
from registry.standards.models import Version

LONGEST_NAME = 40
LINK = "{http://www.w3.org/1999/xlink}"


def graph_of(rows: Sequence[Dependency]) -> str:
    """An SVG in which each box links to its page."""
    svg = laid_out(partial(_graph, rows))
    etree.strip_elements(svg, "{*}title", with_tail=False)
    etree.strip_attributes(svg, "id", f"{LINK}title")
    for link in svg.iter("{*}a"):
        link.set("href", link.attrib.pop(f"{LINK}href"))
    svg.attrib.update({"class": "dependency-graph", "aria-label": "Dependency graph"})
    return etree.tostring(svg, encoding="unicode")


def _graph(rows: Sequence[Dependency]) -> pygraphviz.AGraph:
    graph = pygraphviz.AGraph(directed=True, rankdir="LR", bgcolor="transparent", ranksep="0.9")
    for row in rows:
        for each in (row.service, row.target):
            kind = "specification" if isinstance(each, Version) else "service"
            looks = {"shape": "box", "style": "rounded", "margin": "0.25,0.1", "class": kind}
            graph.add_node(
                each.id.hex, label=_label(each), URL=each.get_absolute_url(), **looks, **FONT
            )
        graph.add_edge(row.service.id.hex, row.target.id.hex, arrowsize="0.7")
    return graph


def _label(target: Target) -> str:
    """Graphviz reads escapes and entities in a label, and markup where it starts with '<'."""
    text = printable(clipped(str(target), LONGEST_NAME)).replace("\\", "\\\\")
    return text.replace("&", "&amp;").replace("<", "&lt;")
