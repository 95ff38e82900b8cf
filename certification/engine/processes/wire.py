"""A process's messages as SOAP. Parts travel as the XML that they are, valid or not."""

from lxml import etree

from certification.engine.bindings.soap.encoded import inline_references
from certification.engine.bindings.soap.envelopes import Envelope, NoEnvelope, open_envelope
from certification.engine.bindings.soap.markup import Prefixes
from certification.engine.bindings.soap.requests import RequestWriter
from certification.engine.bindings.soap.versions import BY_NUMBER, SOAP11, Version
from certification.engine.bindings.soap.writer import Writer
from certification.engine.processes.running.faults import UNREACHABLE, UNREADABLE, Fault
from certification.engine.processes.running.trees import (
    Datum,
    Message,
    holding,
    is_too_deep,
    rebuilt,
    text_of,
)
from portal.network.messages import Request, Response
from registry.descriptions.files.xml import Element, local, namespace_of, qualified, resolve, tag_of
from registry.descriptions.formats.bpel.data import Form, Kind, PortOperation
from registry.descriptions.formats.wsdl.messages import Message as Layout
from registry.descriptions.formats.xsd.nodes import ANY_TYPE
from registry.descriptions.wording import clipped, printable

LONGEST_REASON = 400


class Unreadable(Exception):
    """Its text says what is wrong with a message."""


def version_of(operation: PortOperation) -> Version:
    return BY_NUMBER[operation.signature.binding.version]


def request_of(operation: PortOperation, message: Message, address: str) -> Request:
    version, signature = version_of(operation), operation.signature
    writer = RequestWriter(signature, Writer(version, Prefixes(version), False), address)
    return writer.request({}, _envelope(version, signature.input, message))


def response_of(operation: PortOperation, answer: Message | Fault, version: Version) -> Response:
    content_type = version.content_type
    if isinstance(answer, Fault):
        return Response(500, fault_envelope(answer, version), content_type)
    if (layout := operation.signature.output) is None:
        return Response(202)
    return Response(200, _envelope(version, layout, answer), content_type)


def opened(content_type: str, content: bytes) -> Envelope:
    try:
        envelope = open_envelope(content_type, content)
    except NoEnvelope as instead:
        raise Unreadable(f"it is {instead}") from instead
    if is_too_deep(envelope.root):
        raise Unreadable("it is nested too deeply")
    return envelope


def first_tag(layout: Layout) -> str:
    """The name of the Body's first child."""
    return layout.wrapper or next((each.element or each.name for each in layout.parts), "")


def message_in(envelope: Envelope, layout: Layout, form: Form) -> Message:
    holder = envelope.body
    if layout.wrapper and len(holder):
        holder = holder[0]
    if layout.encoded and (dangling := inline_references(envelope.root, holder)):
        raise Unreadable(dangling)
    nodes = [*holder, *(envelope.header if envelope.header is not None else ())]
    message = _parts_among(nodes, form)
    if missing := [each.name for each in layout.parts if each.name not in message]:
        raise Unreadable(f"it lacks <{local(form.parts[missing[0]].tag)}>")
    return message


def answer_in(operation: PortOperation, response: Response) -> Message | Fault:
    if response.failure:
        return Fault(UNREACHABLE, response.cause or response.failure.value)
    layout, form = operation.signature.output, operation.output
    if not (layout and form) and 200 <= response.status < 300:
        return {}
    try:
        envelope = opened(response.content_type, response.body)
        if len(envelope.body) and envelope.body[0].tag == envelope.version.fault:
            return _fault_in(operation, envelope.body[0])
        if not (layout and form and response.status == 200):
            raise Unreadable(f"it has the status {response.status}")
        return message_in(envelope, layout, form)
    except Unreadable as error:
        return Fault(UNREADABLE, f"the answer to {operation.name} cannot be read: {error}")


def fault_envelope(fault: Fault, version: Version, is_senders: bool = False) -> bytes:
    """The fault's name is its code, and begins its reason."""
    root, soap = _root(version), version.namespace
    space = namespace_of(fault.name)
    body = etree.SubElement(root, version.body)
    element = etree.SubElement(body, version.fault, nsmap={"f": space} if space else None)
    code = ("f:" if space else "") + local(fault.name).rpartition(":")[2]
    reason = printable(clipped(fault.reason if is_senders else str(fault), LONGEST_REASON))
    if version is SOAP11:
        element.append(holding("faultcode", "soap:Client" if is_senders else code))
        element.append(holding("faultstring", reason))
    else:
        codes = etree.SubElement(element, qualified(soap, "Code"))
        blame = "soap:Sender" if is_senders else "soap:Receiver"
        codes.append(holding(qualified(soap, "Value"), blame))
        subcode = etree.SubElement(codes, qualified(soap, "Subcode"))
        subcode.append(holding(qualified(soap, "Value"), code))
        text = holding(qualified(soap, "Text"), reason)
        text.set("{http://www.w3.org/XML/1998/namespace}lang", "en")
        etree.SubElement(element, qualified(soap, "Reason")).append(text)
    if fault.data:
        tag = "detail" if version is SOAP11 else qualified(soap, "Detail")
        _add(etree.SubElement(element, tag), list(fault.data.values()))
    return _bytes(root)


def _root(version: Version) -> Element:
    return etree.Element(version.envelope, nsmap={"soap": version.namespace})


def _bytes(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _add(parent: Element, data: list[Datum]) -> None:
    for each in data:
        rebuilt(each.element, tag_of(each.element), parent)


def _envelope(version: Version, layout: Layout, message: Message) -> bytes:
    root, in_body = _root(version), [each.name for each in layout.parts]
    headers = [each.name for each in layout.declared_headers if each.name not in in_body]
    if blocks := [message[name] for name in headers if name in message]:
        _add(etree.SubElement(root, version.header), blocks)
    holder = etree.SubElement(root, version.body)
    if layout.wrapper:
        holder = etree.SubElement(holder, layout.wrapper)
    if layout.encoded:
        holder.set(version.encoding_style, version.encoding)
    _add(holder, [message[name] for name in in_body if name in message])
    return _bytes(root)


def _parts_among(nodes: list[Element], form: Form) -> Message:
    message = {}
    for name, kind in form.parts.items():
        for node in nodes:
            if (found := _part_at(node, name, kind)) is not None:
                nodes.remove(node)
                message[name] = Datum(rebuilt(found, tag_of(found) if kind.element else kind.tag))
                break
    return message


def _part_at(node: Element, name: str, kind: Kind) -> Element | None:
    """In rpc style some toolkits put an accessor around an element."""
    if node.tag in kind.substitutes or (not kind.element and local(tag_of(node)) == name):
        return node
    is_accessor = node.tag == name and len(node) == 1 and node[0].tag in kind.substitutes
    return node[0] if is_accessor else None


def _fault_in(operation: PortOperation, fault: Element) -> Fault:
    children = {local(tag_of(each)): each for each in fault}
    reason = text_of(children.get("faultstring", children.get("Reason", ""))).strip()
    detail = list(children.get("detail", children.get("Detail", ())))
    codes = [*fault.iter("faultcode", "{*}Value")]
    code = resolve(codes[-1], codes[-1].text or "") if codes else UNREADABLE
    for name, form in sorted(operation.faults.items(), key=lambda each: each[0] != code):
        data = _parts_among(detail.copy(), form)
        if len(data) == len(form.parts) and (data or name == code):
            return Fault(name, reason, form, data)
    if not detail:
        return Fault(code, reason)
    tag = tag_of(detail[0])
    form = Form({"": Kind(tag, operation.signature.input.types.named(ANY_TYPE), tag)})
    return Fault(tag, reason, form, {"": Datum(rebuilt(detail[0], tag))})
