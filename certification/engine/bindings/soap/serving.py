"""Reads the requests of a WSDL's operations, and writes their answers and faults."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from certification.engine.bindings.serving import (
    Form,
    Heard,
    Incoming,
    Reply,
    Responder,
    Serving,
    in_plain_text,
    tidy,
)
from certification.engine.bindings.soap.binding import UNFORGIVEN
from certification.engine.bindings.soap.bodies import MessageReader
from certification.engine.bindings.soap.envelopes import Envelope, NoEnvelope, open_envelope
from certification.engine.bindings.soap.markup import Prefixes, escaped
from certification.engine.bindings.soap.reader import Reader
from certification.engine.bindings.soap.requests import DECLARATION, RequestWriter
from certification.engine.bindings.soap.versions import BY_NUMBER, SOAP11, SOAP12, Version
from certification.engine.bindings.soap.writer import Writer
from registry.descriptions.files.xml import local, tag_of
from registry.descriptions.formats.wsdl.model import Signature, WsdlInterface, WsdlOperation
from registry.descriptions.formats.xsd.model import XmlRecord
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.problems import did_you_mean
from registry.descriptions.values.shapes import Value

ACTION = re.compile(r'action="([^"]*)"')
MOST_TRIED = 50


class SoapServing(Serving):
    """Serves every binding at one address."""

    def __init__(self, interface: Interface) -> None:
        assert isinstance(interface, WsdlInterface)
        self._interface = interface

    def read(self, request: Incoming) -> Heard | Reply:
        if request.method != "POST":
            reply = in_plain_text(405, "This is a SOAP service. POST an envelope, or GET ?wsdl.")
            return reply._replace(headers=[*reply.headers, ("Allow", "POST")])
        content_type = request.headers.get("content-type", "")
        try:
            envelope = open_envelope(content_type, request.body)
        except NoEnvelope as instead:
            version = SOAP12 if SOAP12.media_type in content_type else SOAP11
            return _fault(version, f"The request is {instead}.")
        name = local(tag_of(envelope.body[0])) if len(envelope.body) else ""
        found = ACTION.search(content_type)
        action = request.headers.get("soapaction", found[1] if found else "").strip('"')
        first = None
        for responder in self._candidates(name, action, envelope.version):
            # Reading rearranges an envelope, so each further try needs its own.
            heard = responder.hear(open_envelope(content_type, request.body) if first else envelope)
            if not heard.breach:
                return heard
            first = first or heard
        advice = did_you_mean(name, filter(None, self._by_element))
        what = f"<{name}>" if name else "an empty Body"
        reason = f"No operation takes {what} over SOAP {envelope.version.number}.{advice}"
        return first or _fault(envelope.version, reason)

    def _candidates(self, name: str, action: str, version: Version) -> list["SoapResponder"]:
        known = self._by_element.get(name, []) if name else []
        known = known or self._by_element.get("", [])
        offered = [each for each in known if each.version is version]
        return sorted(offered, key=lambda each: each.signature.soap_action != action)[:MOST_TRIED]

    @cached_property
    def _by_element(self) -> dict[str, list["SoapResponder"]]:
        """By the name of the Body's first child; by none where that name is not fixed."""
        found = defaultdict(list)
        for operation in self._interface.operations.values():
            assert isinstance(operation, WsdlOperation)
            for binding in operation.bindings:
                own = replace(operation, bindings=[binding])
                for signature in own.signatures if not own.defect else ():
                    message = signature.input
                    tag = message.wrapper or next((part.element for part in message.parts), "")
                    responder = SoapResponder(own, signature, self._interface.validator)
                    found[local(tag)].append(responder)
        return dict(found)


class SoapResponder(Responder):
    def __init__(
        self, operation: WsdlOperation, signature: Signature, validator: Validator
    ) -> None:
        self.operation, self.signature, self._validator = operation, signature, validator
        self.version = BY_NUMBER[signature.binding.version]
        self._is_overloaded = len(operation.signatures) > 1

    def hear(self, envelope: Envelope) -> Heard:
        inputs, breach = self._requests.read(envelope)
        departures = (phrase for rule, phrase in envelope.departures if rule in UNFORGIVEN)
        inputs = {self.signature.name: inputs} if self._is_overloaded else inputs
        return Heard(self, inputs or {}, breach or next(departures, ""))

    def forms(self, fault: str | None) -> list[Form]:
        if fault is not None:
            return [Form(500, self.signature.details.get(fault), fault)]
        output = self.signature.output
        return [Form(200, output.record) if output else Form(202, None)]

    @property
    def form_for_invalid(self) -> Form:
        return Form(500, None, ANY_FAULT)

    def write(self, form: Form, result: Value, reason: str) -> Reply:
        if isinstance(form.shape, XmlRecord) and form.fault:
            detail = self._writer.record(form.shape).children(result)
            return _fault(self.version, reason, detail, self._writer.prefixes)
        if form.fault:
            return _fault(self.version, reason)
        if form.shape is None:
            return Reply(form.status, [], b"")
        written = self._answers.request(result)
        content_type = dict(written.header_pairs)["Content-Type"]
        return Reply(form.status, [("Content-Type", content_type)], written.body or b"")

    @cached_property
    def _requests(self) -> MessageReader:
        message = self.signature.input
        return MessageReader(message, Reader(message.encoded), self._validator)

    @cached_property
    def _writer(self) -> Writer:
        encoded = (self.signature.output or self.signature.input).encoded
        return Writer(self.version, Prefixes(self.version), encoded)

    @cached_property
    def _answers(self) -> RequestWriter:
        """An answer is laid out as a request would be that took the output message."""
        signature = self.signature
        assert signature.output
        turned = replace(signature, input=signature.output, soap_action="", addressing="")
        return RequestWriter(turned, self._writer, "")


def _fault(
    version: Version, reason: str, detail: str = "", prefixes: Prefixes | None = None
) -> Reply:
    text = escaped(tidy(reason))
    if version is SOAP11:
        inside = f"<faultcode>soap:Client</faultcode><faultstring>{text}</faultstring>"
        inside += detail and f"<detail>{detail}</detail>"
    else:
        inside = "<soap:Code><soap:Value>soap:Sender</soap:Value></soap:Code>"
        inside += f'<soap:Reason><soap:Text xml:lang="en">{text}</soap:Text></soap:Reason>'
        inside += detail and f"<soap:Detail>{detail}</soap:Detail>"
    body = f"<soap:Body><soap:Fault>{inside}</soap:Fault></soap:Body>"
    declarations = (prefixes or Prefixes(version)).declarations(body)
    return Reply(
        500 if version is SOAP11 else 400,
        [("Content-Type", version.content_type)],
        f"{DECLARATION}<soap:Envelope{declarations}>{body}</soap:Envelope>".encode(),
    )
