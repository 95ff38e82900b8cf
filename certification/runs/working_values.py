"""Values that only the provider knows, as typed or in a pasted request. Runs in the sandbox."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from certification.engine.bindings.base import Binding
from certification.engine.bindings.choice import bind
from certification.engine.bindings.rest.serving import RestServing
from certification.engine.bindings.rest.styles import text_of
from certification.engine.bindings.serving import Heard, Incoming, Serving
from certification.engine.bindings.soap.serving import SoapServing
from certification.engine.options import Options
from certification.engine.solving.composer import evaluated, pinned
from certification.engine.values.valid import NoValue, simplest
from portal.sandbox.plain import storable
from registry.descriptions.expressions.nodes import Constant, Scope
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.openapi.json_text import dumped, parsed
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.model.suite import Inputs
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import Specification, read_specification
from registry.descriptions.values.paths import Path, fields_of
from registry.descriptions.values.shapes import Fields, Shape, Value
from registry.descriptions.values.validity import violation
from registry.specifications.reading import Files

Texts = dict[str, str]  # by operation


class Unfit(Exception):
    """The text is a sentence that says what is wrong with the values."""


def check(
    files: Files, endpoint: str, binding_name: str, given: Texts
) -> Iterator[tuple[Texts, Texts]]:
    """Yields once: the values that fit, as JSON, and what is wrong with the others."""
    interface = read_specification(Bundle(files)).interface
    binding = bind(interface, endpoint, binding_name or None)
    fitting, problems = {}, {}
    for name, text in given.items():
        try:
            operation = _operation(binding, name)
            values = _values(interface, operation, text.strip().removeprefix("\ufeff"))
            _inputs(binding, operation, values)
            fitting[name] = dumped(values)
        except Unfit as error:
            problems[name] = str(error)
        except RecursionError:
            problems[name] = "These values are nested too deeply."
    yield fitting, storable(problems)


def merge(specification: Specification, options: Options, stored: Mapping[str, str]) -> list[str]:
    """Adds them to the specification's inputs. Gives a note for those that it has outgrown."""
    binding, notes = bind(specification.interface, options.endpoint, options.binding), []
    for name, text in stored.items():
        try:
            inputs = _inputs(binding, _operation(binding, name), parsed(text))
            specification.inputs[name] = specification.inputs.get(name, {}) | inputs
        except Unfit as error:
            notes.append(f"Your working values for {name} were not used. {error}")
    return notes


def _operation(binding: Binding, name: str) -> Operation:
    operation = binding.operations.get(name)
    if operation is None:
        raise Unfit(f"There is no operation '{name}'.{did_you_mean(name, binding.operations)}")
    if operation.defect:
        raise Unfit(f"It cannot be called: {operation.defect}")
    return operation


def _inputs(binding: Binding, operation: Operation, values: Fields) -> Inputs:
    request = operation.request
    for name in values.keys() - request.fields.keys():
        advice = did_you_mean(name, request.fields)
        raise Unfit(f"The request of {operation.name} has no field '{name}'.{advice}")
    # Constants, so that a value which starts with = stays text.
    inputs: Inputs = {path: Constant(value) for path, value in _leaves(request, values, ())}
    message: Fields = values
    with suppress(NoValue):
        message = pinned(request, simplest(request), evaluated(request, inputs, Scope()))
    if breach := violation(request, message) or binding.breach(operation, message):
        raise Unfit(f"These values break the schema: {breach.rstrip('.')}.")
    return inputs


def _leaves(shape: Shape, value: Value, path: Path) -> Iterator[tuple[Path, Value]]:
    """Field by field, so that the fields beside them are still generated."""
    fields = fields_of(shape)
    if isinstance(value, dict) and value and value.keys() <= fields.keys():
        for name, each in value.items():
            yield from _leaves(fields[name].shape, each, (*path, name))
    elif path:
        yield path, value


def _values(interface: Interface, operation: Operation, text: str) -> Fields:
    is_rest = isinstance(operation, RestOperation)
    if text.startswith("<") and not is_rest:
        headers = {"content-type": "text/xml; charset=utf-8"}
        request = Incoming("POST", "", headers, text.encode(errors="replace"))
        heard = _heard(SoapServing(_only(interface, operation)), operation, request)
        return _as_sent(operation, heard)
    try:
        document = parsed(text)
    except (ValueError, ArithmeticError) as error:
        expected = "not JSON" if is_rest else "neither a SOAP envelope nor JSON"
        raise Unfit(f"This is {expected}: {error}.") from error
    names = document.keys() if isinstance(document, dict) else None
    if isinstance(operation, RestOperation) and not (
        names and names <= operation.request.fields.keys()
    ):
        if names and {"method", "path"} <= names:
            serving = RestServing(_only(interface, operation))
            return _heard(serving, operation, _incoming(operation, document))
        if operation.inputs.whole_body:
            return {operation.inputs.whole_body: document}
    if names is None:
        raise Unfit('Give an object with a value for each field, such as {"name": "value"}.')
    return dict(document)


def _as_sent(operation: Operation, heard: Fields) -> Fields:
    """Without the headers that the WSDL does not declare, such as WS-Security's."""
    values = _without_empty_lists(heard)
    if isinstance(headers := values.get("header"), dict):
        declared = (
            fields_of(field.shape) if (field := operation.request.fields.get("header")) else {}
        )
        values["header"] = {name: each for name, each in headers.items() if name in declared}
        if not values["header"]:
            del values["header"]
    return dict(values)


def _without_empty_lists(value: Value) -> Value:
    """A reader gives one for each repeatable element that is absent."""
    if isinstance(value, dict):
        return {name: _without_empty_lists(each) for name, each in value.items() if each != []}
    return list(map(_without_empty_lists, value)) if isinstance(value, list) else value


def _only(interface: Interface, operation: Operation) -> Interface:
    return replace(interface, operations={operation.name: operation})


def _incoming(operation: RestOperation, request: Fields) -> Incoming:
    """From a request as `audition sample` and an operation's page write it."""
    query, headers, body = (request.get(key) for key in ("query", "headers", "body"))
    if not all(isinstance(each, dict | None) for each in (query, headers)):
        raise Unfit("A request's 'query' and 'headers' are objects.")
    kind = operation.inputs.body.kind if operation.inputs.body else "json"
    if kind == "form" and isinstance(body, dict):
        body = urlencode({name: _form_text(each) for name, each in body.items()}, doseq=True)
    content = "" if body is None else dumped(body) if kind == "json" else body
    if kind == "multipart" or not isinstance(content, str):
        raise Unfit("This body cannot be pasted. Give the fields alone, as one JSON object.")
    return Incoming(
        str(request["method"]).upper(),
        f"{request['path']}?{urlencode(query or {}, doseq=True)}",
        {name.lower(): str(value) for name, value in (headers or {}).items()},
        content.encode(errors="replace"),
    )


def _form_text(value: Value) -> str | list[str]:
    return [text_of(each) for each in value] if isinstance(value, list) else text_of(value)


def _heard(serving: Serving, operation: Operation, request: Incoming) -> Fields:
    heard = serving.read(request)
    if not isinstance(heard, Heard):
        raise Unfit(
            f"This is not a whole, well-formed request for {operation.name}. "
            "The operation's page shows one."
        )
    if heard.breach:
        raise Unfit(f"This request breaks the schema: {heard.breach.rstrip('.')}.")
    return heard.inputs
