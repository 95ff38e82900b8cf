"""Draws a process as an SVG that a page can embed and paint.

Each activity but a sequence is a `<g class="activity KIND" data-activity="ID">`; a flow, a scope
and the process are frames, with the further class `frame`. Each branch is a
`<g class="edge" data-branch="ID">`; a link has the class `link`, and the way into a handler
`handler`. Lines and text take `currentColor`, and there are no ids to clash on a page.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pygraphviz
from lxml import etree

from registry.descriptions.exports.dot import FONT, label_of, laid_out
from registry.descriptions.files.xml import local
from registry.descriptions.formats.bpel import model
from registry.descriptions.formats.bpel.data import Expression
from registry.descriptions.formats.bpel.model import Activity, Arm, Process
from registry.descriptions.formats.bpel.summary import operation_of
from registry.descriptions.problems import SpecificationError
from registry.descriptions.wording import printable

MOST_ACTIVITIES = 600
SHAPES = {"if": "hexagon", "pick": "hexagon", "while": "hexagon", "repeatUntil": "hexagon"}
SHAPES |= {"forEach": "hexagon", "throw": "octagon", "rethrow": "octagon", "exit": "octagon"}
JOINT = {"shape": "point", "width": "0.1", "height": "0.1", "class": "joint"}


class End(NamedTuple):
    """Where an arrow to whatever comes next starts, with the branch that it stands for."""

    node: str
    label: str = ""
    branch: str = ""
    kind: str = ""


def diagram(process: Process) -> str:
    """Raises `SpecificationError` for a process too large to draw."""
    if len(process.activities) > MOST_ACTIVITIES:
        message = f"a drawing shows at most {MOST_ACTIVITIES} activities."
        raise SpecificationError.at(process.root.place, message)
    marks: list[tuple[str, str]] = []
    svg = laid_out(partial(_graph, process, marks))
    for element in svg.iter("*"):
        sort, _, number = element.attrib.pop("id", "").partition("-")
        key, about = marks[int(number)] if sort in ("activity", "branch") else ("", "")
        if (title := element.find("{*}title")) is not None:
            title.text = printable(about)
        if key:
            element.set(f"data-{sort}", key)
    svg.attrib.update({"class": "process", "role": "group", "aria-label": printable(process.name)})
    return etree.tostring(svg, encoding="unicode")


def _graph(process: Process, marks: list[tuple[str, str]]) -> pygraphviz.AGraph:
    graph = pygraphviz.AGraph(
        directed=True,
        strict=False,
        bgcolor="transparent",
        nslimit="4",
        ranksep="0.3",
        newrank="true",
    )
    graph.graph_attr.update(FONT, fontsize="11", labeljust="l")
    graph.node_attr.update(FONT, shape="box", margin="0.16,0.06", height="0.36")
    graph.edge_attr.update(FONT, fontsize="10", arrowsize="0.7")
    pen = _Pen(graph, marks, {}, {})
    pen.draw(process.root, graph, [])
    pen.draw_links(process)
    return graph


def _label(*lines: str) -> str:
    return "\\n".join(label_of(each) for each in lines if each)


def _said(expression: Expression | None) -> str:
    return expression.text if expression else ""


def _detail(activity: Activity) -> str:
    if isinstance(activity, model.Throw):
        return local(activity.fault)
    if isinstance(activity, model.Wait):
        return _said(activity.timer.duration or activity.timer.deadline)
    if isinstance(activity, model.Extension):
        return activity.what
    return (
        _said(activity.condition) if isinstance(activity, model.While) else operation_of(activity)
    )


def _arm_label(arm: Arm) -> str:
    timer = (arm.timer.duration or arm.timer.deadline or arm.timer.interval) if arm.timer else None
    return _said(arm.condition) or f"{arm.label} {_said(timer)}".strip()


@dataclass
class _Pen:
    """`firsts` and `lasts` hold the nodes at which links reach and leave each activity."""

    graph: pygraphviz.AGraph
    marks: list[tuple[str, str]]
    firsts: dict[Activity, str]
    lasts: dict[Activity, str]

    def draw(self, activity: Activity, within: pygraphviz.AGraph, ends: list[End]) -> list[End]:
        before = self.graph.number_of_nodes()
        if isinstance(activity, model.Flow | model.Scope):
            ends = self._framed(activity, within, ends)
        elif isinstance(activity, model.Sequence):
            for member in activity.members:
                ends = self.draw(member, within, ends)
        else:
            ends = self._boxed(activity, within, ends)
        if activity.sources and (len(ends) > 1 or any(each.branch for each in ends)):
            ends = [End(self._node(within, ends, **JOINT))]  # its links leave whichever way it went
        self.firsts[activity] = f"n{before}"
        self.lasts[activity] = ends[-1].node if ends else f"n{before}"
        return ends

    def draw_links(self, process: Process) -> None:
        targets = {link: each for each in process.activities.values() for link in each.targets}
        for source in process.activities.values():
            for link, condition in source.sources.items():
                branch = source.transition(link, True) if condition else ""
                if link in targets:
                    start = End(self.lasts[source], _said(condition), branch, "link")
                    self._arrow(start, self.firsts[targets[link]])

    def _mark(self, sort: str, key: str, about: str) -> str:
        self.marks.append((key, about))
        return f"{sort}-{len(self.marks) - 1}"

    def _node(self, within: pygraphviz.AGraph, ends: list[End], **looks: str) -> str:
        within.add_node(name := f"n{self.graph.number_of_nodes()}", **looks)
        for each in ends:
            self._arrow(each, name)
        return name

    def _arrow(self, start: End, to: str) -> None:
        label, kind = start.label, start.kind
        looks = {"class": kind, "style": "dashed"} if kind else {}
        mark = self._mark("branch", start.branch, label)
        self.graph.add_edge(start.node, to, id=mark, label=_label(label and f" {label}"), **looks)

    def _looks(self, activity: Activity, more: str = "") -> dict[str, str]:
        about = f"{activity.id}: {activity.kind} {_detail(activity)}".strip()
        mark = self._mark("activity", activity.id, about)
        return {"id": mark, "class": f"activity {activity.kind} {more}".strip()}

    def _boxed(self, activity: Activity, within: pygraphviz.AGraph, ends: list[End]) -> list[End]:
        label = _label(activity.name, f"{activity.kind} {_detail(activity)}".strip())
        shape = SHAPES.get(activity.kind, "box")
        style = "rounded" if shape == "box" else ""
        node = self._node(
            within, ends, label=label, shape=shape, style=style, **self._looks(activity)
        )
        if isinstance(activity, model.Loop):
            for each in self.draw(activity.body, within, [End(node, "again", activity.again.id)]):
                self._arrow(each, node)
            return [End(node, "leave", activity.leave.id)]
        if isinstance(activity, model.Choice):
            return [end for arm in activity.options for end in self._arm(arm, within, node)]
        return [] if shape == "octagon" else [End(node)]

    def _arm(self, arm: Arm, within: pygraphviz.AGraph, node: str, kind: str = "") -> list[End]:
        start = [End(node, _arm_label(arm), arm.id, kind)]
        return self.draw(arm.activity, within, start) if arm.activity else start

    def _framed(self, activity: Activity, within: pygraphviz.AGraph, ends: list[End]) -> list[End]:
        title = _label(f"{activity.kind} {activity.name}".strip())
        looks = self._looks(activity, "frame")
        frame = within.add_subgraph(
            name=f"cluster_{looks['id']}", label=title, style="rounded", **looks
        )
        start = self._node(frame, ends, **JOINT)
        if isinstance(activity, model.Flow):
            ends = []
            for each in activity.members:
                own = self.draw(each, frame, [] if each.targets else [End(start)])
                ends += [] if each.sources else own
            return [End(self._node(frame, ends, **JOINT))]
        assert isinstance(activity, model.Scope)
        ends = self.draw(activity.body, frame, [End(start)])
        for arm in activity.arms:
            own = self._arm(arm, frame, start, "handler")
            ends = (own if arm in activity.catches else []) + ends
        return ends
