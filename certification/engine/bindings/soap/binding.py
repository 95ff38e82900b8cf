"""Calls the operations of a WSDL over SOAP."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from lxml import etree

from certification.engine.bindings.base import Answer, Binding, Outcome
from certification.engine.bindings.soap.answers import AnswerReader
from certification.engine.bindings.soap.bodies import MessageReader
from certification.engine.bindings.soap.envelopes import NoEnvelope, open_envelope
from certification.engine.bindings.soap.garbling import garblings
from certification.engine.bindings.soap.markup import Prefixes
from certification.engine.bindings.soap.reader import Reader
from certification.engine.bindings.soap.requests import DECLARATION, RequestWriter
from certification.engine.bindings.soap.versions import BY_NUMBER
from certification.engine.bindings.soap.writer import Writer
from certification.engine.options import OptionError
from portal.network.messages import Request, Response
from registry.descriptions.formats.wsdl.model import (
    Signature,
    WsdlBinding,
    WsdlInterface,
    WsdlOperation,
    path_of,
)
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.problems import did_you_mean
from registry.descriptions.values.shapes import Fields

# What is only noted in an answer, but makes a request invalid: a part that is nil, out of order
# or in a namespace, and a missing header.
UNFORGIVEN = ("R2211", "R2301", "R2735", "R2738")


class SoapBinding(Binding):
    """`name` is that of a WSDL binding or port.

    Without one, the ports at the endpoint's path are used, and if there are none, each
    operation's first binding.
    """

    def __init__(self, interface: Interface, endpoint: str, name: str | None = None) -> None:
        assert isinstance(interface, WsdlInterface)
        self._endpoint = endpoint
        self._validator = interface.validator
        self._writers: dict[tuple[str, bool], Writer] = {}
        self._readers = {encoded: Reader(encoded) for encoded in (False, True)}
        self._compiled: dict[str, list[_Call]] = {}
        chosen = _named(interface, name) if name else _at(interface, endpoint)
        self._operations: dict[str, Operation] = {}
        for key, operation in interface.operations.items():
            assert isinstance(operation, WsdlOperation)
            if bindings := [each for each in operation.bindings if each in chosen]:
                is_first = bindings[0] is operation.bindings[0]
                self._operations[key] = (
                    operation if is_first else replace(operation, bindings=bindings)
                )

    @property
    def operations(self) -> dict[str, Operation]:
        return self._operations

    def encode(self, operation: Operation, inputs: Fields) -> Request:
        call, inputs = self._overload(operation, inputs)
        return call.requests.request(inputs)

    def sample(self, operation: Operation, inputs: Fields) -> tuple[str, bytes]:
        call, inputs = self._overload(operation, inputs)
        envelope = call.requests.envelope(inputs, uuid.uuid5(uuid.NAMESPACE_URL, ascii(inputs)))
        try:
            root = open_envelope("text/xml", envelope).root
        except NoEnvelope:
            return ".xml", envelope
        etree.indent(root)
        return ".xml", f"{DECLARATION}{etree.tostring(root, encoding=str)}\n".encode()

    def breach(self, operation: Operation, inputs: Fields) -> str:
        call, inputs = self._overload(operation, inputs)
        return call.breach(call.requests.envelope(inputs))

    def garbled(self, operation: Operation, inputs: Fields) -> Iterator[tuple[str, Request]]:
        call, inputs = self._overload(operation, inputs)
        envelope = call.requests.envelope(inputs)
        if call.signature.output is None or call.breach(envelope):  # one-way: it cannot refuse
            return
        for phrase, broken in garblings(envelope):
            if call.breach(broken):
                yield phrase, call.requests.request(inputs, broken)

    def skim(self, operation: Operation, response: Response) -> Answer:
        calls = self._calls(operation)
        if len(calls) == 1:
            return calls[0].answers.read(response)
        answers = (call.answers.read(response) for call in calls)
        return min(
            answers, key=lambda a: (bool(a.breach), a.outcome is Outcome.SUCCESS, not a.faults)
        )

    def _overload(self, operation: Operation, inputs: Fields) -> tuple["_Call", Fields]:
        calls = self._calls(operation)
        if len(calls) > 1:
            for call in calls:
                if isinstance(own := inputs.get(call.signature.name), dict):
                    return call, own
        return calls[0], inputs

    def _calls(self, operation: Operation) -> list["_Call"]:
        if operation.name not in self._compiled:
            own = self._operations.get(operation.name, operation)
            assert isinstance(own, WsdlOperation)
            self._compiled[operation.name] = [self._compile(each) for each in own.signatures]
        return self._compiled[operation.name]

    def _compile(self, signature: Signature) -> "_Call":
        key = signature.binding.version, signature.input.encoded
        if key not in self._writers:
            version = BY_NUMBER[signature.binding.version]
            self._writers[key] = Writer(version, Prefixes(version), signature.input.encoded)
        requests = RequestWriter(signature, self._writers[key], self._endpoint)
        return _Call(signature, requests, self._readers, self._validator)


@dataclass
class _Call:
    """What one signature needs on the wire."""

    signature: Signature
    requests: RequestWriter
    readers: dict[bool, Reader]
    validator: Validator

    @cached_property
    def answers(self) -> AnswerReader:
        encoded = (self.signature.output or self.signature.input).encoded
        return AnswerReader(self.signature, self.readers[encoded], self.validator)

    def breach(self, envelope: bytes) -> str:
        try:
            opened = open_envelope("text/xml", envelope)
        except NoEnvelope as instead:
            return f"it is {instead}"
        breach = self._input.read(opened)[1]
        return breach or next(
            (phrase for rule, phrase in opened.departures if rule in UNFORGIVEN), ""
        )

    @cached_property
    def _input(self) -> MessageReader:
        message = self.signature.input
        return MessageReader(message, self.readers[message.encoded], self.validator)


def _named(interface: WsdlInterface, name: str) -> set[WsdlBinding]:
    if found := {each for each in interface.bindings if name in (each.name, *each.ports)}:
        return found
    known = list(dict.fromkeys(n for each in interface.bindings for n in (each.name, *each.ports)))
    advice = did_you_mean(name, known) or f" It has {', '.join(known)}."
    raise OptionError(f"{interface.file} has no SOAP binding or port '{name}'.{advice}")


def _at(interface: WsdlInterface, endpoint: str) -> set[WsdlBinding]:
    path = path_of(endpoint)
    here = {each for each in interface.bindings if path and path in each.paths.values()}
    return here or set(interface.bindings)
