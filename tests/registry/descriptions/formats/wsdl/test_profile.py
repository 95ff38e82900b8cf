import pytest

from tests.registry.descriptions.formats.wsdl.samples import (
    ELEMENT_PART,
    LITERAL,
    TEXT_ECHO,
    bound,
    operation,
    read,
    schema,
    wsdl,
)

TYPE_PART = '<part name="text" type="xs:string"/>'
RPC = '<soap:body use="literal" namespace="urn:t"/>'
ARRAY = (
    '<xs:complexType name="Ints"><xs:complexContent><xs:restriction base="enc:Array">'
    '<xs:attribute ref="enc:arrayType" wsdl:arrayType="xs:int[]"/>'
    "</xs:restriction></xs:complexContent></xs:complexType>"
)
PORT = '<port name="{}" binding="t:EchoBinding"><soap:address location="http://a.invalid"/></port>'
FAULT = '<fault name="Oops"><soap:fault {} use="literal"/></fault></operation>'

BREACHES = {
    "R2001 R2022": wsdl(more='<import namespace="urn:o" location="o.xsd"/>'),
    "R2007": wsdl().replace("<types>", '<import namespace="urn:o"/><types>'),
    "R2023": wsdl(more="<types/>"),
    "R2101": wsdl(operations=operation(message="xs:echo")),
    "R2102 R2110 R2111": wsdl(TEXT_ECHO + ARRAY),
    "R2105": wsdl().replace("</types>", schema('<xs:element name="a"/>', "") + "</types>"),
    "R2203": wsdl(style="rpc", body=RPC),
    "R2204": wsdl(parts=TYPE_PART),
    "R2204 R2210": wsdl(parts=ELEMENT_PART + TYPE_PART),
    "R2205": wsdl(
        parts=ELEMENT_PART + TYPE_PART, body=LITERAL + '<soap:header message="t:echo" part="text"/>'
    ),
    "R2304": wsdl(operations=operation() * 2, bindings=bound() * 2),
    "R2306": wsdl(parts='<part name="p" element="t:echo" type="xs:int"/>'),
    "R2702": wsdl().replace("soap/http", "soap/smtp"),
    "R2706": wsdl(parts=TYPE_PART, style="rpc", body=RPC.replace("literal", "encoded")),
    "R2710": wsdl(operations=operation() + operation("too"), bindings=bound() + bound("too")),
    "R2711": wsdl(more=f'<service name="S">{PORT.format("A")}{PORT.format("B")}</service>'),
    "R2716": wsdl(body=RPC),
    "R2717": wsdl(parts=TYPE_PART, style="rpc"),
    "R2718": wsdl(bindings=bound() + bound("extra")),
    "R2721": wsdl(bindings=bound().replace("</operation>", FAULT.format(""))),
    "R2754": wsdl(bindings=bound().replace("</operation>", FAULT.format('name="Other"'))),
    "": wsdl(parts=TYPE_PART, style="rpc", body=RPC),
}


@pytest.mark.parametrize("rules", BREACHES)
def test_each_breach_is_reported_by_its_rule_and_no_other(rules):
    problems = read(BREACHES[rules], {"o.xsd": schema("", "urn:o")}).lint()
    assert sorted({each.rule for each in problems}) == rules.split()
    assert all(each.place.line for each in problems)


def test_many_breaches_of_one_rule_are_counted():
    extras = "".join(bound(f"extra{n}") for n in range(8))
    problems = read(wsdl(bindings=bound() + extras)).lint()
    assert len(problems) == 5
    assert problems[-1].message.endswith("The same goes for 3 more.")
