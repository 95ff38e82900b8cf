from decimal import Decimal

import pytest
from lxml import etree

from certification.engine.bindings.soap.binding import SoapBinding
from certification.engine.bindings.soap.mime import unpacked
from certification.engine.options import OptionError
from tests.registry.descriptions.formats.wsdl.samples import (
    ELEMENT_PART,
    LITERAL,
    SOAP12,
    TEXT_ECHO,
    Echo,
    binding,
    bound,
    element,
    envelope,
    operation,
    read,
    sequence,
    wsdl,
)

ORDER = sequence(element("count", "xs:int"), element("tag", more='minOccurs="0" maxOccurs="2"'))
POLICY = '<p:Policy xmlns:p="http://www.w3.org/ns/ws-policy" xmlns:a="urn:a" a:Id="P">{}</p:Policy>'
REFERENCE = '<PolicyReference xmlns="http://www.w3.org/ns/ws-policy" URI="#P"/>'


def with_policy(assertion):
    return Echo(wsdl(bindings=REFERENCE + bound(), more=POLICY.format(assertion)))


def parts_of(request):
    return unpacked(request.headers[0].removeprefix("Content-Type: "), request.body)


def test_fields_are_written_in_schema_order():
    written = Echo.of(ORDER).written({"tag": ["a", "b"], "count": Decimal("1E+2")})
    assert [(each.tag, each.text) for each in written] == [
        ("{urn:t}count", "100"),
        ("{urn:t}tag", "a"),
        ("{urn:t}tag", "b"),
    ]


@pytest.mark.parametrize("text", ["a\r\nb\rc\t", "<b>&amp;</b> ]]> \"'", "żółw 😀\x85", "  ", ""])
def test_text_round_trips_exactly_in_elements_and_attributes(text):
    service = Echo.of(sequence(element("text")) + '<xs:attribute name="note" type="xs:string"/>')
    assert service.echoed({"text": text, "note": text}) == {"text": text, "note": text}


@pytest.mark.parametrize(
    ("inputs", "breach"),
    [
        ({"count": "many"}, "echo/count: 'many' is not a valid value of the type 'xs:int'"),
        ({}, "echo: <count> is missing"),
        ({"count": 1, "no such": 1}, "echo/no_such: this element is not expected here"),
        ({"count": 1, "tag": ["a"] * 3}, "echo/tag: this element is not expected here"),
        ({"count": [1, 2]}, "echo/count: this element is not expected here"),
        ({"count": None}, "echo/count: the element is not 'nillable'"),
        ({"count": {"deep": [1, None]}}, "echo/count: element content is not allowed"),
        ({"count": 1, "tag": "\x00\ud800"}, "it is XML that is not well-formed"),
    ],
)
def test_whatever_is_given_is_written_and_the_validator_says_what_is_wrong(inputs, breach):
    assert Echo.of(ORDER).breach(inputs).startswith(breach)


def test_each_soap_version_carries_the_action_in_its_own_way():
    assert Echo(wsdl()).encode({}).headers == (
        "Content-Type: text/xml; charset=utf-8",
        'SOAPAction: "urn:echo"',
    )
    request = Echo(wsdl(soap="soap12")).encode({})
    assert request.headers == (
        'Content-Type: application/soap+xml; charset=utf-8; action="urn:echo"',
    )
    assert etree.fromstring(request.body).tag == f"{{{SOAP12}}}Envelope"


def test_an_action_cannot_add_a_header():
    service = Echo(wsdl().replace("urn:echo", "a&quot;&#13;&#10;Evil: 1"))
    assert service.encode({}).headers[1] == 'SOAPAction: "a%22%0D%0AEvil: 1"'


def test_declared_headers_are_fields_of_header():
    parts = ELEMENT_PART + '<part name="who" element="t:session"/>'
    body = LITERAL + '<soap:header message="t:echo" part="who" use="literal"/>'
    service = Echo(wsdl(TEXT_ECHO + element("session", "xs:int"), parts, body=body))
    inputs = {"text": "a", "header": {"session": 7}}
    assert service.echoed(inputs) == inputs
    assert service.breach({"text": "a"}) == "the header <session> is missing"

    def answer(header):
        return service.decode(envelope("<t:echo><t:text/></t:echo>", header))

    assert answer('<t:session s:mustUnderstand="1">7</t:session>').breach == ""
    assert answer("<t:session>x</t:session>").breach.startswith("Header/session: ")
    assert (answer("").breach, answer("").departures[0][0]) == ("", "R2738")


def test_addressing_headers_are_sent_when_a_policy_asks_for_them():
    service = with_policy("<a:Addressing/>")
    first, second = (etree.fromstring(service.encode({"text": ""}).body)[0] for _ in range(2))
    assert first.findtext("{http://www.w3.org/2005/08/addressing}Action") == "urn:echo"
    assert first.findtext("{*}To") == "http://127.0.0.1/echo"
    assert first.findtext("{*}MessageID") != second.findtext("{*}MessageID")
    samples = {service.binding.sample(service.operation, {"text": ""}) for _ in range(2)}
    assert len(samples) == 1


def test_a_request_is_packaged_as_mtom_only_where_a_policy_demands_it():
    (root,) = parts_of(with_policy("<a:OptimizedMimeSerialization/>").encode({"text": "a"}))
    assert root.content_type.startswith("application/xop+xml")
    optional = with_policy('<a:OptimizedMimeSerialization p:Optional="true"/>')
    assert optional.encode({"text": "a"}).body == root.content


def test_attachments_travel_as_mime_parts():
    body = (
        f"<mime:multipartRelated><mime:part>{LITERAL}</mime:part><mime:part>"
        '<mime:content part="photo" type="image/png"/></mime:part></mime:multipartRelated>'
    )
    service = Echo(wsdl(parts=ELEMENT_PART + '<part name="photo" type="xs:hexBinary"/>', body=body))
    inputs = {"text": "a", "photo": "DQr/AAo="}
    request = service.encode(inputs)
    assert parts_of(request)[1].content == b"\r\n\xff\x00\n"
    content_type = request.headers[0].removeprefix("Content-Type: ")
    assert service.decode(request.body, content_type=content_type).result == inputs


def test_every_garbled_request_is_well_formed_and_invalid():
    service = Echo.of(ORDER)
    garbled = dict(service.binding.garbled(service.operation, {"count": 1, "tag": ["a"]}))
    assert {"an unknown element in the body", "<tag> before <count>"} < set(garbled)
    for request in garbled.values():
        assert etree.fromstring(request.body).tag.endswith("Envelope")
        assert service.decode(request.body).breach


def test_order_is_not_garbled_where_any_order_is_valid():
    service = Echo.of(f"<xs:all>{element('a')}{element('b')}</xs:all>")
    assert "<b> before <a>" not in dict(
        service.binding.garbled(service.operation, {"a": "", "b": ""})
    )


def two_ports():
    ports = "".join(
        f'<port name="{name}Port" binding="t:{name}Binding">'
        f'<soap:address location="http://host.invalid/{name}"/></port>'
        for name in ("Echo", "Admin")
    )
    more = f'<portType name="Admin">{operation("stop")}</portType>'
    more += binding(bound("stop"), name="AdminBinding", port_type="t:Admin")
    return read(wsdl(more=f'{more}<service name="S">{ports}</service>'))


@pytest.mark.parametrize(
    ("path", "name", "reached"),
    [
        ("/x", None, ["echo", "stop"]),
        ("/Admin", None, ["stop"]),
        ("/x", "AdminBinding", ["stop"]),
        ("/Admin", "EchoPort", ["echo"]),
    ],
)
def test_the_name_or_else_the_path_chooses_the_port(path, name, reached):
    assert list(SoapBinding(two_ports(), f"http://127.0.0.1{path}", name).operations) == reached


def test_an_unknown_binding_is_refused_with_the_nearest_name():
    with pytest.raises(OptionError, match="Did you mean 'AdminPort'"):
        SoapBinding(two_ports(), "http://127.0.0.1/", "adminport")
