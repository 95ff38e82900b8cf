"""The commented files with which a specification starts."""

import re
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from certification.engine.bindings.choice import bind
from certification.engine.reproducers.case import node_of
from certification.engine.starters.calls import Call
from certification.engine.starters.sketch import Sketch
from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.native import input_value
from registry.descriptions.expressions.nodes import Reference
from registry.descriptions.model.interface import Operation
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import (
    Path,
    fields_of,
    overlap,
    parse_path,
    path_text,
    value_at,
)
from registry.descriptions.values.shapes import Shape
from registry.descriptions.wording import clipped, printable, series

NOWHERE = "http://service.example"
MANIFEST, PROTOCOL, SUITE = "audition.yaml", "starter.protocol.yaml", "starter.suite.yaml"
MOST_LISTED = 40
LONGEST_VALUE = 120


@dataclass(frozen=True)
class Starters:
    """`withheld` names the operations that a run will leave untested, as they could do harm."""

    files: dict[str, str]
    withheld: list[str]


def starters_for(specification: Specification, binding: str | None, for_mock: bool) -> Starters:
    """Nothing in them can fail a correct service: a guess is a comment, or only a `should`.

    Unless they are `for_mock`, they allow no call that could harm a service's data.
    """
    sketch = Sketch(bind(specification.interface, NOWHERE, binding))
    wanted = {MANIFEST: True, PROTOCOL: sketch.calls, SUITE: sketch.singles or sketch.lifecycle}
    facts = {"it": specification, "sketch": sketch, "most": MOST_LISTED}
    environment = _environment()
    files = {
        name: environment.get_template(f"{name}.jinja").render(facts, for_mock=for_mock)
        for name, is_wanted in wanted.items()
        if is_wanted
    }
    return Starters(files, [] if for_mock else [e.operation.name for e in sketch.withheld])


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        yaml=_yaml, plain=_plain, given=_given, outline=_outline, result=_result, path=path_text
    )
    environment.filters.update(answer_field=_answer_field, input_rule=_input_rule)
    environment.filters.update(ids=_ids, commented=_commented, series=series)
    return environment


def _yaml(value: Any) -> str:
    """On one line, and good inside braces too."""
    return dump([value], on_one_line=True)[1:-1]


def _plain(text: str, most: int = 90) -> str:
    """The interface's own words must stay inside their comment."""
    return clipped(printable(" ".join(text.split())), most)


def _result(path: Path) -> str:
    return str(Reference("result", path))


def _first_field(shape: Shape | None) -> Path:
    names = (name for name in fields_of(shape) if re.fullmatch(r"\w+", name))
    return tuple(name for name in names if name != "header")[:1]


def _answer_field(operation: Operation) -> str:
    return _result(_first_field(operation.response))


def _input_rule(operation: Operation) -> str:
    path = _first_field(operation.request)
    return f"{Reference('input', path)} <> null" if path else "1 < 2"


def _commented(text: str, is_wanted: bool) -> str:
    return indent(text, "# ") if is_wanted else text


def _values(call: Call, paths: list[Path]) -> dict[str, Any]:
    return {
        path_text(path): input_value(node_of(value_at(call.inputs, path), path, {}, {}))
        for path in paths
        if parse_path(path_text(path)) == path
    }


def _ids(call: Call, are_all_wanted: bool = False) -> dict[str, Any]:
    return _values(call, [e.leaf.path for e in call.needs] if are_all_wanted else call.unfed)


def _given(call: Call, taken: Path = ()) -> dict[str, Any]:
    """The ids, and values that are short enough to edit. The field at `taken` gets `id`."""
    ids = [*call.unfed, *filter(None, [taken])]
    others: list[Path] = [
        (name,) for name in call.inputs if not any(overlap((name,), each) for each in ids)
    ]
    short = {k: v for k, v in _values(call, others).items() if len(_yaml(v)) <= LONGEST_VALUE}
    return _ids(call) | ({path_text(taken): "=id"} if taken else {}) | short


def _outline(operation: Operation) -> str:
    parts = {
        "takes": operation.request.fields,
        "gives": fields_of(operation.response),
        "faults:": operation.faults,
    }
    told = (f"{verb} {series(names, most=4)}" for verb, names in parts.items() if names)
    return _plain("; ".join(told), 160)
