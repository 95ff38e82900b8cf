import pytest

from tests.registry.descriptions.formats.wsdl.samples import (
    Echo,
    bound,
    element,
    envelope,
    operation,
    sequence,
    wsdl,
)

LITERAL = '<soap:body use="literal" namespace="urn:t"/>'
ENCODED = '<soap:body use="encoded" namespace="urn:t"/>'
PARTS = '<part name="n" type="xs:int"/><part name="s" type="xs:string"/>'
NODE = sequence(element("n", "enc:int"), element("next", "t:Node", 'minOccurs="0"'))
ENC = "{http://schemas.xmlsoap.org/soap/encoding/}"
XSI = "{http://www.w3.org/2001/XMLSchema-instance}"


def encoded(array_type, soap="soap"):
    types = (
        f'<xs:complexType name="Node">{NODE}</xs:complexType>'
        '<xs:complexType name="List"><xs:complexContent><xs:restriction base="enc:Array">'
        f'<xs:attribute ref="enc:arrayType" wsdl:arrayType="{array_type}"/>'
        "</xs:restriction></xs:complexContent></xs:complexType>"
    )
    parts = '<part name="list" type="t:List"/>'
    return Echo(wsdl(types, parts, style="rpc", body=ENCODED, soap=soap))


def answer(service, children, after=""):
    return service.decode(envelope(f"<t:echoResponse>{children}</t:echoResponse>{after}"))


@pytest.fixture(scope="module")
def literal():
    return Echo(wsdl("", PARTS, style="rpc", body=LITERAL))


def test_parts_are_fields_inside_a_wrapper(literal):
    wrapper = literal.written({"s": "a", "n": 1})
    assert (wrapper.tag, [each.tag for each in wrapper]) == ("{urn:t}echo", ["n", "s"])
    found = answer(literal, "<n>1</n><s>a</s>")
    assert (found.result, found.breach, found.departures) == ({"n": 1, "s": "a"}, "", ())


def test_literal_parts_are_validated(literal):
    assert answer(literal, "<n>x</n><s/>").breach.startswith("n: 'x' is not a valid value")
    assert answer(literal, "<n>1</n>").breach == "echoResponse: <s> is missing"
    assert literal.breach({"n": None, "s": ""}) == "the part <n> is nil"
    assert "not <echoResponse>" in literal.decode(envelope("<t:other/>")).breach


@pytest.mark.parametrize(
    ("rule", "children"),
    [
        ("R2735", "<t:n>1</t:n><s/>"),
        ("R2301", "<s/><n>1</n>"),
        ("R2211", '<n>1</n><s xsi:nil="true"/>'),
    ],
)
def test_what_only_the_basic_profile_forbids_is_a_departure(literal, rule, children):
    found = answer(literal, children)
    assert (found.result["n"], found.breach, found.departures[0][0]) == (1, "", rule)


def test_an_encoded_array_names_its_type_and_size():
    (array,) = encoded("xs:int[]").written({"list": [4, 5]})
    assert array.get(f"{ENC}arrayType") == "xs:int[2]"
    assert [(each.get(f"{XSI}type"), each.text) for each in array] == [
        ("xs:int", "4"),
        ("xs:int", "5"),
    ]


@pytest.mark.parametrize("soap", ["soap", "soap12"])
@pytest.mark.parametrize(
    ("array_type", "value"),
    [
        ("xs:int[]", []),
        ("xs:int[][]", [[1], [2, 3]]),
        ("xs:int[,]", [[1, 2, 3], [4, 5, 6]]),
        ("t:Node[]", [{"n": 1, "next": {"n": 2}}, None]),
    ],
)
def test_encoded_arrays_round_trip(array_type, value, soap):
    assert encoded(array_type, soap).echoed({"list": value}) == {"list": value}


def test_multi_references_are_followed_and_cycles_cut():
    values = (
        '<multiRef id="a" enc:root="0"><x href="#b"/><x href="#b"/></multiRef>'
        '<multiRef id="b" xsi:type="t:Node"><next href="#b"/><n href="#c"/></multiRef>'
        '<multiRef id="c" xsi:type="enc:int">7</multiRef>'
    )
    found = answer(encoded("t:Node[]"), '<anyName href="#a"/>', values)
    assert (found.result, found.breach) == ({"list": [{"n": 7, "next": None}] * 2}, "")


def test_encoded_values_and_references_are_checked():
    service = encoded("t:Node[]")
    wrong = answer(service, "<list><x><n>seven</n></x></list>")
    assert wrong.breach == "echoResponse/list/n: the value is not a number"
    assert answer(service, '<list href="#gone"/>').breach == "list: no value has the id 'gone'"


def test_each_overload_is_a_field_of_one_operation():
    service = Echo(
        wsdl(
            "",
            PARTS,
            operations=operation() + operation(message="t:flag"),
            bindings=bound(body=LITERAL) * 2,
            more='<message name="flag"><part name="on" type="xs:boolean"/></message>',
            style="rpc",
        )
    )
    assert list(service.operation.request.fields) == ["echo", "flag"]
    assert [each.tag for each in service.written({"flag": {"on": True}})] == ["on"]
    assert answer(service, "<on>true</on>").result == {"on": True}
    assert answer(service, "<n>1</n><s/>").result == {"n": 1, "s": ""}
