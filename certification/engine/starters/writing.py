"""The commented files with which a specification starts."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from certification.engine.bindings.choice import bind
from certification.engine.reproducers.case import node_of
from certification.engine.starters.sketch import Call, Sketch
from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.native import input_value
from registry.descriptions.expressions.nodes import Reference
from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path, fields_of, overlap, parse_path, path_text
from registry.descriptions.shapes import Shape
from registry.descriptions.specification import Specification
from registry.descriptions.wording import clipped, printable, series

NOWHERE = "http://service.example"
MANIFEST, PROTOCOL, SUITE = "audition.yaml", "starter.protocol.yaml", "starter.suite.yaml"
MOST_LISTED = 40
LONGEST_VALUE = 120


def starter_files(specification: Specification, binding: str | None = None) -> dict[str, str]:
    """Nothing in them can fail a correct service: a guess is a comment, or only a `should`."""
    sketch = Sketch(bind(specification.interface, NOWHERE, binding))
    wanted = {MANIFEST: True, PROTOCOL: sketch.first, SUITE: sketch.singles or sketch.lifecycle}
    facts = {"it": specification, "sketch": sketch, "most": MOST_LISTED}
    environment = _environment()
    return {
        name: environment.get_template(f"{name}.jinja").render(facts)
        for name, is_wanted in wanted.items()
        if is_wanted
    }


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


def _given(call: Call, taken: Path = ()) -> dict[str, Any]:
    """The values that are short enough to edit. The field at `taken` gets the variable `id`."""
    values = {
        name: input_value(node_of(value, (name,), {}, {}))
        for name, value in call.inputs.items()
        if parse_path(name) == (name,) and not (taken and overlap((name,), taken))
    }
    short = {name: each for name, each in values.items() if len(_yaml(each)) <= LONGEST_VALUE}
    return ({path_text(taken): "=id"} if taken else {}) | short


def _outline(operation: Operation) -> str:
    parts = {
        "takes": operation.request.fields,
        "gives": fields_of(operation.response),
        "faults:": operation.faults,
    }
    told = (f"{verb} {series(names, most=4)}" for verb, names in parts.items() if names)
    return _plain("; ".join(told), 160)
