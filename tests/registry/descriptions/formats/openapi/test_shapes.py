import pytest

from certification.engine.values.valid import simplest
from tests.registry.descriptions.formats.openapi.samples import (
    TEXT,
    WHOLE,
    Call,
    content,
    parameter,
    ref,
    thing,
)

DISCRIMINATOR = {"propertyName": "kind"}
HEIRS = {
    "Cat": {"allOf": [ref("Pet"), thing("lives", lives=WHOLE)]},
    "Dog": {"allOf": [ref("Pet"), thing("bark", bark=TEXT)]},
}
PET = thing("kind", kind=TEXT) | {"discriminator": DISCRIMINATOR}
SCHEMAS = {
    "all of": {
        "allOf": [{"type": "number", "minimum": 3}, WHOLE, {"multipleOf": 4, "maximum": 90}]
    },
    "overlapping one of": {"oneOf": [WHOLE | {"multipleOf": 2}, WHOLE | {"multipleOf": 3}]},
    "one of required": thing(a=TEXT, b=TEXT) | {"oneOf": [{"required": [n]} for n in "ab"]},
    "not": WHOLE | {"not": {"enum": [0, 1, 2]}},
    "map": {"additionalProperties": WHOLE, "minProperties": 2},
    "conditional": thing("a", a=WHOLE, b=TEXT) | {"if": thing(a={"const": 1}), "then": thing("b")},
    "several types": {"type": ["string", "integer", "null"], "minLength": 2},
    "tuple": {"type": "array", "prefixItems": [WHOLE, TEXT], "minItems": 2, "maxItems": 2},
    "unicode pattern": TEXT | {"pattern": r"^\p{Lu}[\w-.]{2}(?<end>\p{L})$"},
    "patterned date": TEXT | {"format": "date", "pattern": "^2"},
    "contradicted format": TEXT | {"format": "uuid", "pattern": "^[0-9a-f]{32}$"},
    "wrong example": TEXT | {"format": "hostname", "example": "not a host"},
    "recursive array": {"type": "array", "items": ref("X"), "maxItems": 2},
}


@pytest.mark.parametrize("name", SCHEMAS)
def test_drawn_values_satisfy_the_validator_and_vary(name):
    call = Call.taking(thing("x", x=ref("X")), version="3.1.0", schemas={"X": SCHEMAS[name]})
    drawn = [simplest(call.operation.request), *call.draws()]
    assert {call.breach(**each) for each in drawn} == {""}
    assert len(set(map(repr, drawn))) > 2


@pytest.mark.parametrize("pet", [PET, PET | {"oneOf": [ref("Cat"), ref("Dog")]}])
def test_a_discriminator_names_the_type_that_is_sent(pet):
    call = Call.taking(ref("Pet"), schemas={"Pet": pet, **HEIRS})
    sent = {(each["kind"], *each.keys() - {"kind"}) for each in call.draws()}
    assert sent - {("Pet",)} == {("Cat", "lives"), ("Dog", "bark")}


def test_read_only_properties_are_left_out_of_requests_and_their_examples():
    schemas = {"Base": thing("id"), "Id": WHOLE | {"readOnly": True}}
    pet = {
        "allOf": [ref("Base"), thing(id=ref("Id"), name=TEXT)],
        "example": {"id": 7, "name": "R"},
    }
    call = Call.taking(pet, schemas=schemas)
    assert simplest(call.operation.request) == {"name": "R"}
    assert (call.breach(name="R"), call.breach(id=7)) == ("", "id may not be sent")


@pytest.mark.parametrize(
    ("schema", "nullable"),
    [
        (TEXT, False),
        (TEXT | {"nullable": True}, True),
        ({"allOf": [TEXT], "nullable": True}, True),
        ({"anyOf": [TEXT, {"type": "null"}]}, True),
        (TEXT | {"enum": ["a"], "nullable": True}, False),
    ],
)
def test_null_is_sent_only_where_it_is_plainly_allowed(schema, nullable):
    assert Call.taking(thing(x=schema)).operation.request.fields["x"].nullable is nullable


@pytest.mark.parametrize(("version", "valid"), [("3.0.3", True), ("3.1.0", False)])
def test_the_siblings_of_a_reference_count_from_3_1(version, valid):
    call = Call.taking(thing(x=ref("X") | {"maximum": 1}), version=version, schemas={"X": WHOLE})
    assert (call.breach(x=2) == "") is valid


def test_an_exclusive_bound_may_be_a_flag():
    call = Call.taking(thing("x", x=WHOLE | {"minimum": 5, "exclusiveMinimum": True}))
    assert (simplest(call.operation.request), call.breach(x=5)) == ({"x": 6}, "x is 5, not above 5")


@pytest.mark.parametrize(
    ("schema", "value", "warning"),
    [
        (TEXT | {"maxLength": "long"}, "a", "'maxLength' is ignored"),
        ({"type": "str"}, "a", "the type 'str' is ignored"),
        (TEXT | {"pattern": "(a"}, "b", "is not checked"),
        (TEXT | {"pattern": "/^a$/"}, "a", "without its slashes"),
        ({"type": "array", "enum": ["a"]}, ["a"], "none of its values is of type array"),
    ],
)
def test_a_miswritten_keyword_warns_and_accuses_nobody(schema, value, warning):
    call = Call.giving(schema)
    assert call.answer(value).breach == ""
    assert [warning in each.message for each in call.interface.lint()] == [True]


@pytest.mark.parametrize(
    ("kind", "listed", "meant"), [("string", 1, "1"), ("boolean", "true", True)]
)
def test_a_listed_value_is_read_as_the_declared_type(kind, listed, meant):
    call = Call.taking(thing("x", x={"type": kind, "enum": [listed]}))
    assert (simplest(call.operation.request), call.breach(x=meant)) == ({"x": meant}, "")


def test_clashing_names_are_told_apart_by_their_location():
    parameters = [parameter("header"), parameter("query")]
    call = Call.taking(thing(x=TEXT), parameters=parameters)
    request = call.encode(x="q", header_x="h", body_x="b")
    assert list(call.operation.request.fields) == ["x", "header_x", "body_x"]
    assert (request.url[-4:], request.body) == ("?x=q", b'{"x":"b"}')
    assert "x: h" in request.headers


def test_one_field_fills_a_path_parameter_and_its_namesake_in_the_body():
    parameters = [parameter("path", WHOLE)]
    call = Call.taking(thing("x", x=WHOLE | {"minimum": 9}), path="/{x}", parameters=parameters)
    request = call.encode(**simplest(call.operation.request))
    assert (request.url, request.body) == ("http://service.example/v1/9", b'{"x":9}')


@pytest.mark.parametrize(("method", "value"), [("get", 42), ("delete", 1)])
def test_an_examples_id_is_used_only_where_it_can_do_no_harm(method, value):
    call = Call("/{x}", method, parameters=[parameter("path", WHOLE, example=42)])
    assert simplest(call.operation.request) == {"x": value}


def test_an_optional_body_is_sent_first_and_left_out_sometimes():
    call = Call(requestBody=content(thing("x", x=TEXT)))
    assert simplest(call.operation.request) == {"x": "a"}
    assert {} in call.draws()
    assert (call.encode().body, call.breach()) == (None, "")
