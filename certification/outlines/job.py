"""One operation's messages, each with its fields and an example. Runs in the sandbox."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from random import Random

from certification.engine.bindings.choice import bind
from certification.engine.bindings.rest.serving import RestResponder
from certification.engine.bindings.serving import Form, Responder
from certification.engine.bindings.soap.serving import SoapResponder
from certification.engine.values.partitions import partitions
from certification.engine.values.samples import samples
from certification.engine.values.valid import NoValue
from certification.outlines.trees import tree_of
from portal.sandbox.plain import Plain, storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.wsdl.model import WsdlInterface, WsdlOperation
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.specification import read_specification
from registry.descriptions.values.shapes import Field, Record, Shape, Value, record_of
from registry.descriptions.wording import clipped
from registry.specifications.reading import Files

NOWHERE = "http://service.example"  # an example is shown, and never sent
LONGEST_EXAMPLE = 20_000


def outline(files: Files, name: str) -> Iterator[list[Plain]]:
    """Yields once: the request, the answers, then the faults."""
    interface = read_specification(Bundle(files)).interface
    operation = interface.operations[name]
    messages = [_message("request", "", operation.request, _request(interface, operation))]
    for responder in _responders(interface, operation):
        for role, label, form in _forms(responder):
            messages.append(_message(role, label, form.shape, _answer(responder, form)))
    yield storable(messages)


def _message(role: str, label: str, shape: Shape | None, example: str) -> Plain:
    return {
        "role": role,
        "label": label,
        "shape": asdict(tree_of(shape)) if shape else None,
        "is_record": isinstance(shape, Record),
        "example": clipped(example, LONGEST_EXAMPLE),
    }


def _responders(interface: Interface, operation: Operation) -> list[Responder]:
    if isinstance(operation, RestOperation):
        return [RestResponder(operation)]
    assert isinstance(operation, WsdlOperation)
    assert isinstance(interface, WsdlInterface)
    return [SoapResponder(operation, each, interface.validator) for each in operation.signatures]


def _forms(responder: Responder) -> Iterator[tuple[str, str, Form]]:
    operation = responder.operation
    is_rest = isinstance(operation, RestOperation)
    for form in responder.forms(None):
        yield "answer", str(form.status) if is_rest else "", form
    faults = operation.replies if isinstance(operation, RestOperation) else operation.faults
    for fault in faults:
        if not is_rest:
            yield "fault", fault, responder.forms(fault)[0]
        elif fault[0] in "45D":
            # No document declares these two, so each stands for its range or for the default.
            status = "599" if fault == "DEFAULT" else fault.replace("XX", "98")
            yield "fault", fault.replace("DEFAULT", "default"), responder.forms(status)[0]


def _request(interface: Interface, operation: Operation) -> str:
    binding = bind(interface, NOWHERE)
    with suppress(NoValue):
        return binding.sample(operation, samples(binding, operation, 2)[-1])[1].decode()
    return ""


def _answer(responder: Responder, form: Form) -> str:
    with suppress(NoValue):
        if form.shape:
            reply = responder.write(form, _fullest(form.shape), "Why the call was refused.")
            return reply.body.decode(errors="replace")
    return ""


def _fullest(shape: Shape) -> Value:
    """The second partition of a record has its optional fields, and fills its lists."""
    holder = record_of(Field(name="value", shape=shape))
    return [*islice(partitions(holder, Random(0)), 2)][-1]["value"]
