from decimal import Decimal
from random import Random

import pytest

from certification.engine.values.valid import draw, simplest
from registry.descriptions.formats.xsd.builtins import BUILT_IN
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.validity import violation
from tests.registry.descriptions.formats.wsdl.samples import (
    Echo,
    echo,
    element,
    restriction,
    sequence,
    wsdl,
)

A, B, C = (element(name, "xs:int") for name in "abc")
MANY = 'minOccurs="0" maxOccurs="unbounded"'


def derived(name, base, content, more="", how="extension"):
    return (
        f'<xs:complexType name="{name}" {more}><xs:complexContent>'
        f'<xs:{how} base="{base}">{content}</xs:{how}></xs:complexContent></xs:complexType>'
    )


def animals(more=""):
    base = f'<xs:complexType name="Animal" {more}>{sequence(element("name"))}</xs:complexType>'
    return base + derived("Dog", "t:Animal", sequence(element("barks", "xs:boolean")))


def constraint(kind, name, selector, field, more=""):
    return (
        f'<xs:{kind} name="{name}" {more}><xs:selector xpath="{selector}"/>'
        f'<xs:field xpath="{field}"/></xs:{kind}>'
    )


PET = sequence(element("pet", "t:Animal"))
SHAPES = (
    element("shape", "xs:int", 'abstract="true"')
    + '<xs:element name="disc" substitutionGroup="t:shape"/>'
    + element("square", "xs:byte", 'substitutionGroup="t:shape"')
)
PRICE = (
    '<xs:complexType name="Price"><xs:simpleContent><xs:extension base="xs:decimal">'
    '<xs:attribute name="currency" type="xs:token" use="required"/>'
    "</xs:extension></xs:simpleContent></xs:complexType>"
)
ROW = (
    '<xs:complexType name="Row"><xs:attribute name="id" type="xs:boolean"/>'
    '<xs:attribute name="to" type="xs:boolean"/></xs:complexType>'
)
NODE = (
    f'<xs:complexType name="Node">{sequence(A, element("next", "t:Node", MANY))}</xs:complexType>'
)
LIST = '<xs:simpleType name="L"><xs:list itemType="{}"/></xs:simpleType>'
UNION = '<xs:simpleType name="U"><xs:union memberTypes="xs:int xs:date"/></xs:simpleType>'
BUILT_INS = [name for name in BUILT_IN if not name.startswith(("ENTIT", "NOTATION"))]

SCHEMAS = {
    "built-in types": echo(sequence(*(element(name, f"xs:{name}") for name in BUILT_INS))),
    "all": echo(f"<xs:all>{A}{B}</xs:all>"),
    "choice of sequences": echo(f"<xs:choice>{sequence(A, B)}{sequence(C, A)}</xs:choice>"),
    "repeating choice": echo(f'<xs:choice minOccurs="2" maxOccurs="3">{A}{B}</xs:choice>'),
    "repeating sequence": echo(sequence(A, B, more='maxOccurs="4"')),
    "one name twice": echo(sequence(A, B, A) + '<xs:attribute name="a" use="required"/>'),
    "groups": echo('<xs:group ref="t:G" maxOccurs="2"/><xs:attributeGroup ref="t:H"/>')
    + f'<xs:group name="G">{sequence(A, B)}</xs:group>'
    + '<xs:attributeGroup name="H"><xs:attribute name="h" use="required"/></xs:attributeGroup>',
    "derived types": echo(PET) + animals(),
    "abstract type": echo(PET) + animals('abstract="true"'),
    "blocked type": echo(PET) + animals('block="extension"'),
    "restriction": echo(sequence(element("row", "t:Bare")))
    + ROW
    + derived("Bare", "t:Row", '<xs:attribute name="to" use="prohibited"/>', how="restriction"),
    "substitution": echo(sequence('<xs:element ref="t:shape" maxOccurs="3"/>')) + SHAPES,
    "wildcards": echo(sequence('<xs:any namespace="##other"/>', '<xs:any namespace="##local"/>')),
    "data set": echo(sequence('<xs:element ref="xs:schema"/>', "<xs:any/>")),
    "strict wildcard": echo(sequence("<xs:any/>")).replace('"echo"', '"echo" nillable="true"'),
    "nil": echo(sequence(element("price", "t:Price", 'nillable="true"'))) + PRICE,
    "fixed": echo(
        sequence(element("price", "t:Price", 'fixed="5"'), element("n", more='fixed="x"'))
    )
    + PRICE,
    "mixed": echo(sequence(A)).replace("<xs:complexType>", '<xs:complexType mixed="true">'),
    "recursion": echo(sequence(element("top", "t:Node"))) + NODE,
    "list of text": echo(sequence(element("words", "t:Two")))
    + LIST.format("xs:string")
    + restriction("Two", "t:L", length=2),
    "union": echo(sequence(element("u", "t:U"))) + UNION,
    "patterns": echo(sequence(element("p", "t:P")))
    + restriction("P", "t:Q", pattern=r"\i\c*\w")
    + restriction("Q", "xs:string", pattern=r"[\p{L}-[a-m]]{3}"),
    "unique values": echo(
        sequence(element("n", "xs:byte", MANY)), constraint("unique", "u", "t:n", ".")
    ),
    "keys": echo(
        sequence(element("row", "t:Row", MANY)),
        constraint("key", "k", ".//t:row", "@id")
        + constraint("keyref", "r", "t:row", "@to", 'refer="t:k"'),
    )
    + ROW,
}


@pytest.mark.parametrize("name", SCHEMAS)
def test_a_generator_that_knows_no_xml_writes_valid_messages(name):
    service, random = Echo(wsdl(SCHEMAS[name])), Random(1)
    request = service.operation.request
    assert service.interface.lint() == []
    for inputs in (simplest(request), *(draw(request, random) for _ in range(25))):
        assert service.breach(inputs) == "", inputs


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("derived types", {"pet": {"name": "Tom"}}),
        ("derived types", {"pet": {"_type": "Dog", "name": "Rex", "barks": True}}),
        ("repeating sequence", {"_items": [{"a": 1, "b": 2}, {"a": 3, "b": 4}]}),
        ("repeating choice", {"a": [1], "b": [2, 3]}),
        ("one name twice", {"a": 1, "b": 2, "a_2": 3, "a_3": "x"}),
        ("substitution", {"disc": [1], "square": [2]}),
        ("nil", {"price": {"_text": Decimal("1.50"), "currency": "EUR"}}),
        ("mixed", {"_text": "about", "a": 1}),
        ("recursion", {"top": {"a": 1, "next": [{"a": 2, "next": []}]}}),
        ("list of text", {"words": ["a", "b"]}),
        ("union", {"u": 5}),
        ("union", {"u": Moment.parse("date", "2030-01-05")}),
        ("keys", {"row": [{"id": True}, {"id": False, "to": True}]}),
    ],
)
def test_values_come_back_as_they_were_written(name, inputs):
    assert Echo(wsdl(SCHEMAS[name])).echoed(inputs) == inputs


@pytest.mark.parametrize(
    ("name", "inputs", "cause"),
    [
        ("abstract type", {"pet": {"name": "Tom"}}, "abstract"),
        ("derived types", {"pet": {"_type": "Cat", "name": "Tom"}}, "xsi:type"),
        ("keys", {"row": [{"id": True}, {"id": True}]}, "duplicate key"),
        ("patterns", {"p": "aaa"}, "pattern"),
    ],
)
def test_the_validator_knows_what_shapes_cannot_say(name, inputs, cause):
    assert cause in Echo(wsdl(SCHEMAS[name])).breach(inputs)


def test_facets_add_up_along_a_derivation():
    types = restriction("Money", "xs:decimal", minExclusive=0, fractionDigits=2)
    types += restriction("Fee", "t:Money", maxInclusive="9.5", totalDigits=3)
    fee = Echo.of(sequence(element("fee", "t:Fee")), types).shape("fee")
    assert (fee.minimum, fee.exclusive_minimum, fee.maximum) == (0, True, Decimal("9.5"))
    assert (fee.fraction_digits, fee.total_digits) == (2, 3)


def test_an_optional_repeatable_element_is_a_list_that_may_be_empty():
    service = Echo.of(sequence(element("n", "xs:int", MANY)))
    field = service.operation.request.fields["n"]
    assert (field.required, field.shape.min_items, field.shape.max_items) == (False, 0, None)
    assert service.answer("").result == {"n": []}


@pytest.mark.parametrize(
    ("pattern", "fits", "does_not"),
    [("a|b", "b", "ab"), (r"\w+", "a$", "a_"), ("^a$", "^a$", "a"), ("[0-9]", "1", "1\n")],
)
def test_patterns_mean_what_they_mean_in_xml_schema(pattern, fits, does_not):
    types = restriction("P", "xs:string", pattern=pattern)
    shape = Echo.of(sequence(element("p", "t:P")), types).shape("p")
    assert violation(shape, fits) == ""
    assert violation(shape, does_not) != ""


def test_an_open_record_takes_fields_and_markup_at_its_wildcard():
    service = Echo.of(sequence(A, f'<xs:any namespace="##other" {MANY}/>', B))
    assert service.echoed({"b": 2, "note": "x", "a": 1}) == {"a": 1, "b": 2, "note": "x"}
    markup = '<doc xmlns="urn:o"><line>1</line></doc>'
    assert service.echoed({"a": 1, "b": 2, "_any": markup})["doc"] == {"line": "1"}


def test_a_strict_wildcard_is_given_a_declared_element_or_the_markup_supplied():
    service = Echo.of(sequence("<xs:any/>"), element("count", "xs:int"))
    assert service.written(simplest(service.operation.request))[0].tag == "{urn:t}count"
    assert service.written({"_any": '<doc xmlns="urn:o"/>'})[0].tag == "{urn:o}doc"
