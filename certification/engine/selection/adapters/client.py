"""Writes the winning wrapper as one Python file: a typed client, and its exhaustive suite."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pprint import pformat
from typing import Any

from certification.engine.bindings.choice import bind
from certification.engine.selection.adapters.checks import Unspellable, case_function
from certification.engine.selection.adapters.spelling import Types, class_name, form_of, identifiers
from certification.engine.selection.adapters.wires import about, how_to_call
from certification.engine.selection.examples import Examples
from certification.engine.selection.signatures import needed_fields
from certification.engine.selection.wrappers import Mapping, Wrapper, faults_meant, frame_of
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.model.interface import Interface, Operation

PARTS = f"{__package__}.parts"
WIDTH = 96
HEAD = '''"""A client of the required interface, over the service that was matched to it.

Call the methods of `{name}`. A refusal raises `Fault`. Run as a program, this file plays the
exhaustive suite. It needs Python 3.11{needs}.
"""
'''
OPENING = '''class {name}(Adapter):
    """One object is one conversation. `headers` go with every call, as for credentials."""

    def __init__(
        self, endpoint: str = ENDPOINT, headers: dict[str, str] | None = None, timeout: float = 30
    ) -> None:
        self.wire = Wire(endpoint, headers or {{}}, timeout, ABOUT)
'''
ENDING = 'if __name__ == "__main__":\n    sys.exit(main({name}, CASES, ENDPOINT))\n'


def client_source(
    examples: Examples,
    candidate: Interface,
    bundle: Bundle,
    wrapper: Wrapper,
    endpoint: str = "",
    binding: str | None = None,
) -> str:
    """`bundle` has the candidate's files. Raises `SpecificationError` for what it cannot call."""
    required, is_soap = examples.required.interface.operations, candidate.kind == "wsdl"
    name, types, methods = (
        class_name(examples.required.name, "Client"),
        Types(),
        identifiers(wrapper),
    )
    imports, parts = _parts("carrying", "program", "soap" if is_soap else "rest", "adapter")
    bodies = [_method(methods[each], required[each], types) for each in wrapper]
    offered = bind(candidate, endpoint, binding).operations
    plans = {n: _plan(required[n], offered[m.operation], m) for n, m in wrapper.items()}
    sections = [
        HEAD.format(name=name, needs=" and zeep" * is_soap) + "\n" + "\n".join(imports),
        f"ENDPOINT = {endpoint!r}",
        *parts,
        *types.definitions,
        "\n".join([OPENING.format(name=name), *bodies]).rstrip(),
        _constant("PLANS", plans),
        _constant("ABOUT", about(candidate, bundle)),
        *_cases(examples, candidate, wrapper, methods),
        ENDING.format(name=name),
    ]
    return "\n\n\n".join(sections)


def _parts(*names: str) -> tuple[list[str], list[str]]:
    """The imports of these modules from outside, and the rest of their text."""
    plain: set[str] = set()
    named = {"typing": {"NotRequired", "TypedDict"}}
    bodies = []
    for name in names:
        source = files(PARTS).joinpath(f"{name}.py").read_text()
        found = [e for e in ast.parse(source).body if isinstance(e, ast.Import | ast.ImportFrom)]
        for each in found:
            if isinstance(each, ast.Import):
                plain.add(ast.unparse(each))
            elif each.module and not each.module.startswith(PARTS):
                named.setdefault(each.module, set()).update(alias.name for alias in each.names)
        bodies.append("\n".join(source.splitlines()[found[-1].end_lineno :]).strip())
    lines = (f"from {each} import {', '.join(sorted(named[each]))}" for each in sorted(named))
    return [*sorted(plain), *lines], bodies


def _method(method: str, operation: Operation, types: Types) -> str:
    fields = operation.request.fields
    names, needed = identifiers(fields), {e.name for e in needed_fields(operation.request.content)}
    parameters = ["self"]
    for name in sorted(fields, key=lambda each: each not in needed):
        annotation = types.annotation(fields[name].shape, name)
        parameters.append(f"{names[name]}: {annotation}" + " | None = None" * (name not in needed))
    result = types.annotation(operation.response, f"{operation.name} result")
    inputs = "{" + ", ".join(f"{name!r}: {word}" for name, word in names.items()) + "}"
    call = f"self._call(PLANS[{operation.name!r}], {inputs})"
    body = (
        call
        if operation.response is None
        else f"_result: {result} = {call}\n        return _result"
    )
    return f"    def {method}({', '.join(parameters)}) -> {result}:\n        {body}\n"


def _plan(required: Operation, offered: Operation, mapping: Mapping) -> dict[str, Any]:
    return {
        "how": how_to_call(offered),
        "inputs": mapping.inputs,
        "request": frame_of(offered.request),
        "input_types": form_of(offered.request),
        "outputs": mapping.outputs,
        "result": frame_of(required.response),
        "result_types": form_of(required.response),
        "faults": mapping.faults,
        "other_faults": faults_meant(mapping, required.faults, ()),
    }


def _constant(name: str, value: object) -> str:
    return f"{name}: Any = {pformat(json.loads(json.dumps(value)), width=WIDTH, sort_dicts=False)}"


def _cases(
    examples: Examples, candidate: Interface, wrapper: Wrapper, methods: dict[str, str]
) -> Iterator[str]:
    cases, listed = examples.exhaustive().cases, []
    for number, case in enumerate(cases, 1):
        with suppress(Unspellable):
            yield case_function(
                f"case_{number}", case, examples.required.interface.operations, methods
            )
            is_safe = all(candidate.operations[wrapper[s.call].operation].safe for s in case.steps)
            listed.append(f"    ({case.name!r}, case_{number}, {is_safe}),\n")
    left = len(cases) - len(listed)
    remark = f"# {left} more can be played only by `audition match --confirm`.\n" * bool(left)
    yield f"{remark}CASES: list[Any] = [\n{''.join(listed)}]"
