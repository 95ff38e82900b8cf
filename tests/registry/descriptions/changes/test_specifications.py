import pytest

from registry.descriptions.changes.specifications import changes
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.samples.library import library

PETS = """
openapi: 3.0.3
info: {title: Pets, version: "1"}
paths:
  /pets:
    post:
      operationId: add
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [name], properties: {
          name: {type: string, maxLength: 20}, kind: {type: string, enum: [cat, dog]}}}}}
      responses:
        "201":
          description: Added.
          content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}
          headers: {Location: {required: true, schema: {type: string}}}
        "409":
          description: Taken.
          content: {application/json: {schema: {type: object, properties: {why: {type: string}}}}}
components:
  schemas:
    Pet:
      type: object
      required: [id]
      properties:
        id: {type: integer, maximum: 99}
        mood: {type: string, enum: [calm, wild]}
        mother: {$ref: "#/components/schemas/Pet"}
"""


def told(files, old, new):
    edited = {name: text.replace(old.encode(), new.encode()) for name, text in files.items()}
    assert edited != files
    versions = (read_specification(Bundle(each.items())) for each in (files, edited))
    return [(f"{each.subject} {each.text}", each.breaks) for each in changes(*versions)]


@pytest.mark.parametrize(
    ("old", "new", "text", "breaks"),
    [
        ("maxLength: 20", "maxLength: 10", "request: name max length was 20, is 10", "clients"),
        ("maxLength: 20", "maxLength: 30", "request: name max length was 20, is 30", ""),
        ("[name]", "[name, kind]", "request: kind is now required", "clients"),
        ("[cat, dog]", "[cat, dog, eel]", "request: kind also takes eel", ""),
        ("[cat, dog]", "[cat]", "request: kind no longer takes dog", "clients"),
        ("[calm, wild]", "[calm, wild, sad]", "answer: mood also takes sad", "clients"),
        ("maximum: 99", "maximum: 9", "answer: id maximum was 99, is 9", "services"),
        ("required: [id]", "description: A pet", "answer: id is now optional", "clients"),
        ("integer, maximum: 99", "string", "answer: id was a number, is text", "clients"),
        ("   mood:", "   #", "answer: mood is gone", "clients"),
        ("   mood:", "   age: {}\n        mood:", "answer: age is new, and optional", ""),
        ("{why: {type: string}}", "{}", "fault 409: why is gone", "clients"),
        ("n: {required: true, ", "n: {", "headers of 201: location is now optional", "clients"),
        ("/pets", "/animals", "its route was POST /pets, is POST /animals", "clients"),
    ],
)
def test_a_message_breaks_by_the_way_that_it_travels(old, new, text, breaks):
    assert told({"pets.yaml": PETS.encode()}, old, new) == [(f"add {text}", breaks)]


@pytest.mark.parametrize(
    ("old", "new", "text", "breaks"),
    [
        ("pre: loans = 0", "pre: loans = 0 and owed = 0", "leave in member 'pre' was", "clients"),
        ("after: 1", "after: 2", "time-out in holding 'after' was 1.0, is 2.0", "clients"),
        ("[member, suspended, holding]", "[member, suspended]", "in holding is gone", "clients"),
        ("from: member\n    to: gone", "from: [member, holding]\n    to: gone", "new", "services"),
        ("name: Grace", "name: Alan", "a sixth book is refused has changed", "services"),
        ("level: should", "level: must", "LIB-12 was a should, is a must", "services"),
        ("staff are kind", "staff are nice", "and reads “The staff are nice.”", ""),
        ("[LIB-1, LIB-2,", "[LIB-1, LIB-2, LIB-3,", "Lending also holds LIB-3", "services"),
        ("safe: [account]", "", "account may now have side effects", "clients"),
    ],
)
def test_behaviour_and_requirements_are_compared_too(old, new, text, breaks):
    [(said, party)] = told(library(), old, new)
    assert (text in said, party) == (True, breaks), said


def test_a_comment_is_no_change():
    assert told(library(), "# A member may", "# Anyone may") == []


def test_the_case_of_a_header_is_no_change():
    assert told({"pets.yaml": PETS.encode()}, "Location", "LOCATION") == []


def test_what_a_soap_fault_carries_is_compared():
    found = told(library(), 'element="tns:Overpayment"', 'element="tns:LoanLimit"')
    assert ("pay fault Overpayment: Overpayment is gone", "clients") in found
