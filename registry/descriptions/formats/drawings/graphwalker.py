"""Reads GraphWalker's JSON models."""

from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.drawings.chart import Arrow, Chart, Label, Vertex
from registry.descriptions.problems import Place


def is_graphwalker(document: Mapping) -> bool:
    return any("vertices" in each or "edges" in each for each in _mappings(document, "models"))


def read_graphwalker(file: str, document: Mapping) -> list[Chart]:
    models = _mappings(document, "models")
    shared = Counter(
        name
        for model in models
        for name in {_text(each, "sharedState") for each in _mappings(model, "vertices")}
    )
    jumps = {name for name, models_with_it in shared.items() if name and models_with_it > 1}
    return [_chart(file, model, jumps, _actions(document)) for model in models]


def _chart(file: str, model: Mapping, jumps: set[str], common_actions: str) -> Chart:
    chart = Chart(_text(model, "name") or PurePosixPath(file).stem, Place(file, model.line))
    chart.check_size(len(_mappings(model, "vertices")) + len(_mappings(model, "edges")))
    region, vertices = chart.root.new_region(), {}
    for each in _mappings(model, "vertices"):
        name = _text(each, "name").removeprefix("v_") or _text(each, "id")
        vertex = vertices[_text(each, "id")] = Vertex(name, "state", Place(file, each.line))
        vertex.move_to(region)
        vertex.on_entry.append(_actions(each))
        if (name := _text(each, "sharedState")) in jumps:
            vertex.doubts.append(f"it leads on to other models as '{name}'. Join them into one.")
    start = Vertex("", "initial", chart.place)
    start.move_to(region)
    chart.root.on_entry += [common_actions, _actions(model)]
    first = vertices.get(_text(model, "startElementId"))
    for each in _mappings(model, "edges"):
        source = vertices.get(key) if (key := _text(each, "sourceVertexId")) else start
        target = vertices.get(_text(each, "targetVertexId"))
        chart.arrows.append(Arrow(Place(file, each.line), source, target, (_label(each),)))
        if _text(each, "id") == _text(model, "startElementId") != "":
            first = source
    if first and first is not start:
        chart.captions.append(Arrow(chart.place, start, first))
    return chart


def _label(edge: Mapping) -> Label:
    event, guard, effect = (
        _text(edge, "name").removeprefix("e_"),
        _guard(edge),
        _actions(edge),
    )
    text = " ".join(filter(None, (event, guard and f"[{guard}]", effect and f"/ {effect}")))
    return Label(text, event, (guard,) if guard else (), (), effect)


def _guard(edge: Mapping) -> str:
    """One that is no text must not vanish."""
    guard = edge.get("guard")
    return str(guard).lower() if isinstance(guard, bool) else str(guard or "").strip()


def _actions(holder: Mapping) -> str:
    actions = holder.get("actions") or []
    return "\n".join(map(str, actions if isinstance(actions, list) else [actions]))


def _text(holder: Mapping, key: str) -> str:
    return str(value).strip() if isinstance(value := holder.get(key), str | int) else ""


def _list(holder: Mapping, key: str) -> list[Any]:
    return value if isinstance(value := holder.get(key), list) else []


def _mappings(holder: Mapping, key: str) -> list[Mapping]:
    return [each for each in _list(holder, key) if isinstance(each, Mapping)]
