import pytest

from tests.registry.descriptions.formats.wsdl.samples import Echo, element, restriction, sequence

NUMBER = element("n", "xs:int")


def test_a_breach_gives_the_path_and_the_cause():
    row = f'<xs:complexType name="Row">{sequence(NUMBER)}</xs:complexType>'
    service = Echo.of(sequence(element("row", "t:Row", 'maxOccurs="2"')), row)
    breaches = {
        "<row><n>1</n></row><row><n>x</n></row>": (
            "echo/row/n: 'x' is not a valid value of the type 'xs:int'"
        ),
        "<row/>": "echo/row: <n> is missing",
        "<rows/>": "echo/rows: this element is not expected here; expected <row>",
        '<row xmlns=""/>': (
            "echo/row: this is <row> in no namespace, not <row> in the namespace 'urn:t'"
        ),
    }
    assert {children: service.answer(children).breach for children in breaches} == breaches


@pytest.mark.parametrize(
    ("type_name", "more", "right", "wrong"),
    [
        ("xs:dateTime", "", "\n 2030-01-05T10:00:00Z\n", " 2030-13-05T10:00:00Z "),
        ("t:Recent", "", " 2030-01-05 ", " 1999-01-05 "),
        ("xs:float", "", "INF\n", "Infinity"),
        ("xs:decimal", 'fixed="1.0"', "1.00", "1.01"),
        ("xs:duration", "", "P99999999999999999999Y", "P1S"),
        ("xs:NCName", "", "ȡa", "ȡ a"),
        ("t:Link", "", "a#b#c", "a#b#c#d"),
    ],
)
def test_nobody_is_accused_where_libxml2_is_wrong(type_name, more, right, wrong):
    types = restriction("Recent", "xs:date", minInclusive="2000-01-01")
    types += restriction("Link", "xs:anyURI", maxLength=5)
    service = Echo.of(sequence(element("v", type_name, more)), types)
    assert service.answer(f"<v>{right}</v>").breach == ""
    assert service.answer(f"<v>{wrong}</v>").breach != ""


def test_a_strict_wildcard_admits_an_element_whose_schema_we_lack():
    assert Echo.of(sequence("<xs:any/>")).answer('<x xmlns="urn:o"/>').breach == ""


def test_an_invalid_pattern_costs_only_itself():
    types = restriction("P", "xs:string", pattern="(?i)[a", maxLength=2)
    service = Echo.of(sequence(element("p", "t:P")), types)
    (problem,) = service.interface.lint()
    assert str(problem).startswith("echo.wsdl:2: type 'P' is not valid XML Schema")
    assert service.breach({"p": "ab"}) == ""
    assert "length" in service.breach({"p": "abc"})


@pytest.mark.parametrize(
    "broken",
    [
        restriction("Bad", "t:Bad"),
        restriction("Bad", "xs:int", maxLength=2),
        '<xs:complexType name="Bad"><xs:group ref="t:G"/></xs:complexType>'
        '<xs:group name="G"><xs:sequence><xs:group ref="t:G"/></xs:sequence></xs:group>',
        '<xs:complexType name="Bad"><xs:complexContent><xs:extension base="t:Bad"/>'
        "</xs:complexContent></xs:complexType>",
    ],
)
def test_a_definition_that_does_not_compile_leaves_the_rest_checked(broken):
    service = Echo.of(sequence(NUMBER, element("bad", "t:Bad", 'minOccurs="0"')), broken)
    assert "is not valid XML Schema" in service.interface.lint()[0].message
    assert service.breach({"n": 1, "bad": {}}) == ""
    assert service.breach({"n": "x"}).startswith("echo/n: ")
