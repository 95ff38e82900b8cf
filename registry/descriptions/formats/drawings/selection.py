"""Decides which charts of a bundle are its protocols."""

from collections import Counter
from pathlib import PurePosixPath

from registry.descriptions.formats.drawings.chart import Chart
from registry.descriptions.formats.drawings.drawing import Drawing, bind_drawing
from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.formats.native.scripts import flag
from registry.descriptions.model.interface import Interface
from registry.descriptions.problems import Problem, SpecificationError, did_you_mean

MAX_DRAWINGS = 200
LEFT_OUT = (
    "the drawing '{}' is left out, since {}. To use it, name it under 'drawings' in audition.yaml."
)


def choose_drawings(
    charts: list[Chart], interface: Interface | None, entries: dict[str, Entry]
) -> tuple[list[Drawing], list[Problem]]:
    """The drawings that count, and warnings about the others."""
    if len(charts) > MAX_DRAWINGS:
        message = f"a specification may hold at most {MAX_DRAWINGS} drawings."
        raise SpecificationError.at(charts[MAX_DRAWINGS].place, message)
    _name_apart(charts)
    known = [name for chart in charts for name in _names(chart)]
    for name, given in entries.items():
        if name not in known:
            message = f"there is no drawing '{name}'.{did_you_mean(name, known)}"
            raise SpecificationError.at(given.place, message)
    drawings, warnings = [], []
    for chart in charts:
        entry = next((entries[name] for name in _names(chart) if name in entries), None)
        is_optional = interface is not None and entry is None
        if entry and flag(entry, "ignore"):
            continue
        if is_optional and PurePosixPath(chart.place.file).stem.lower() == "readme":
            warnings.append(Problem(chart.place, LEFT_OUT.format(chart.name, "it is in a README")))
            continue
        drawing = bind_drawing(chart, interface, entry)
        if is_optional and chart.incidental and not drawing.is_bound:
            reason = "none of its labels names an operation"
            warnings.append(Problem(chart.place, LEFT_OUT.format(chart.name, reason)))
        else:
            drawings.append(drawing)
            warnings += chart.warnings
    return drawings, warnings


def _names(chart: Chart) -> tuple[str, str]:
    return chart.name, PurePosixPath(chart.place.file).name


def _name_apart(charts: list[Chart]) -> None:
    seen: Counter[str] = Counter()
    for chart in charts:
        seen[chart.name] += 1
        if seen[chart.name] > 1:
            chart.name += f" {seen[chart.name]}"
