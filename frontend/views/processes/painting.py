"""Puts a process's drawing into a page, with links to its activities and a job painted on it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from lxml import etree

from certification.engine.processes.cases.judging import GRAVE
from certification.processes import testing
from certification.processes.models import ProcessJob, ProcessVersion, Result
from portal.sandbox.plain import Plain

SVG = "{http://www.w3.org/2000/svg}"
POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)")
WIDTH = re.compile(r'width="(\d+)')
WIDE = 720  # points, beyond which a drawing takes the width of the page
WORDS = {
    "covered": "reached",
    "missed": "not reached",
    "dead": "dead",
    "current": "running now",
    "isolated": "isolated",
    "changed": "changed",
}


def canvas(version: ProcessVersion, job: ProcessJob | None, result: Result | None = None) -> Plain:
    """For the template: the whole job, or only the path of one case's `result`."""
    shown = (job.result or job.progress) if job else {}
    trail, findings = shown.get("trail", []), shown.get("findings", [])
    reached = shown.get("covered")
    if result:
        findings = result.details["findings"]
        reached = [*result.details["activities"], *result.details["behaviour"].get("path", [])]
    marks = _lasting_marks(version)
    for key in trail:
        marks[key] += ["trail", *["current"] * (key == trail[-1])]
    drawing, words = _painted(version, marks, reached, findings) if version.drawing else ("", {})
    outline = [(each, words.get(each["id"], [])) for each in version.summary["activities"]]
    width = WIDTH.search(version.drawing)
    looks = {"is_painted": reached is not None, "is_wide": width and int(width[1]) > WIDE}
    return {"drawing": drawing, "outline": outline, "findings": findings, **looks}


def activity_numbers(version: ProcessVersion) -> dict[str, int]:
    return {each["id"]: number for number, each in enumerate(version.summary["activities"], 1)}


def dead_in(version: ProcessVersion) -> list[str]:
    analysis = testing.analysis_of(version)
    dead = analysis.result["dead"] if analysis and analysis.result else {}
    return [key for keys in dead.values() for key in keys]


def _lasting_marks(version: ProcessVersion) -> dict[str, list[str]]:
    changes, marks = version.changes or {}, defaultdict(list)
    for mark, keys in (
        ("dead", dead_in(version)),
        ("isolated", version.isolations.values_list("activity", flat=True)),
        ("changed", [*changes.get("added", ()), *changes.get("changed", ())]),
    ):
        for key in keys:
            marks[key].append(mark)
    return marks


def _painted(
    version: ProcessVersion,
    marks: dict[str, list[str]],
    reached: Sequence[str] | None,
    findings: list[Plain],
) -> tuple[SafeString, dict[str, list[str]]]:
    """The drawing, and in words what it shows of each activity."""
    words = {}
    svg = etree.fromstring(version.drawing, etree.XMLParser(remove_comments=True))
    steps, numbers = {key: n for n, key in enumerate(reached or ())}, activity_numbers(version)
    for group in list(svg.iter(f"{SVG}g")):
        if not (key := group.get("data-activity") or group.get("data-branch")):
            continue
        own = marks[key].copy()
        if key in steps:
            own.append("covered")
            group.set("data-step", str(steps[key]))
        elif reached is not None and "dead" not in own:
            own.append("missed")
        said = [WORDS[each] for each in own if each in WORDS]
        if found := [each for each in findings if each["activity"] == key]:
            is_grave = any(each["level"] == "must" or each["check"] in GRAVE for each in found)
            own += ["found", tone := "grave" if is_grave else "slight"]
            said += (checks := list(dict.fromkeys(e["check"].replace("-", " ") for e in found)))
            _flag(svg, group, ", ".join(checks).capitalize(), tone)
        # `frame` is taken by the page's own layout.
        classes = ["group" if e == "frame" else e for e in group.get("class", "").split()]
        group.set("class", " ".join([*classes, *own]))
        if group.get("data-activity"):
            _link(group, version, numbers[key], [key, *said])
            words[key] = said
    return mark_safe(etree.tostring(svg, encoding="unicode")), words  # lxml escapes every text


def _link(group: etree._Element, version: ProcessVersion, number: int, said: list[str]) -> None:
    address = reverse("process_activity", args=[version.id, number])
    link = group.makeelement(f"{SVG}a", {"href": address, "id": f"activity-{number}"})
    link.set("aria-label", ", ".join(said))
    group.addprevious(link)
    link.append(group)


def _flag(svg: etree._Element, group: etree._Element, text: str, tone: str) -> None:
    """On the shape's upper edge, and drawn last so that nothing covers it."""
    shape = next(group.iter(f"{SVG}path", f"{SVG}polygon"))
    points = POINT.findall(shape.get("d") or shape.get("points", ""))
    x, y = max(float(e[0]) for e in points), min(float(e[1]) for e in points)
    place = {"x": f"{x - 4:g}", "y": f"{y + 1:g}", "text-anchor": "end", "class": f"flag {tone}"}
    etree.SubElement(svg[0], f"{SVG}text", place).text = text
