import pytest

from certification.engine.values.valid import simplest
from registry.descriptions.problems import SpecificationError
from tests.registry.descriptions.formats.openapi.samples import Call, parameter, read, ref

PETS = """\
openapi: 3.0.3
info: {title: Pets, version: 1.0}
paths:
  /pets:
    post:
      operationId: add
      requestBody: {content: {application/json: {schema: {$ref: 'pet.yaml#/Pet'}}}}
      responses:
        201:
          links:
            byId: {operationId: 'GET /{owner}/{id}', parameters: {path.id: '$response.body#/ids/0'}}
            own: {operationRef: '#/paths/~1pets/post', requestBody: {name: '$response.body#/name'}}
        409: {description: Taken}
    put:
      operationId: add
      requestBody: {$ref: '#/components/requestBodies/Pett'}
  /{owner}/{id}:
    parameters: [{name: id, in: path, schema: {type: integer}}]
    get: {}
components: {requestBodies: {Pet: {}}}
"""
PET = "Pet: {required: [name], properties: {name: {$ref: '#/Name'}}}\nName: {example: Rex}"


def test_operations_are_listed_with_unique_names():
    interface = read(PETS, pet=PET)
    found = [(o.name, o.method, o.safe, o.faults) for o in interface.operations.values()]
    assert (interface.name, interface.version) == ("Pets", "1.0")
    assert found == [
        ("add", "POST", False, ("409",)),
        ("add_2", "PUT", False, ()),
        ("GET /{owner}/{id}", "GET", True, ()),
    ]


def test_references_are_followed_into_other_files_and_within_them():
    assert simplest(read(PETS, pet=PET).operations["add"].request) == {"name": "Rex"}


def test_a_broken_part_costs_only_its_operation_and_is_reported_with_its_line():
    interface = read(PETS, pet=PET)
    assert [bool(each.defect) for each in interface.operations.values()] == [False, True, False]
    assert list(map(str, interface.lint())) == [
        "api.yaml:15: the operationId 'add' is used twice, so this one is named 'add_2'.",
        "api.yaml:19: {owner} in '/{owner}/{id}' is not declared, so any text is sent.",
        "api.yaml:16: add_2 cannot be called: $ref '#/components/requestBodies/Pett' leads"
        " nowhere: there is no 'Pett'. Did you mean 'Pet'?",
    ]


def test_links_and_path_parameters_are_given_by_field():
    add, _, get = read(PETS, pet=PET).operations.values()
    assert get.path_parameters == ("owner", "id")
    assert add.links == ((get.name, {"id": ("ids", 0)}), ("add", {"name": ("name",)}))


def test_a_reference_reaches_neither_the_disk_nor_the_network(tmp_path):
    secret = tmp_path / "secret.json"
    secret.write_text('{"type": "string"}')
    for location in (str(secret), secret.as_uri(), "https://service.example/secret.json"):
        assert (
            f"'{location}' is missing" in Call.taking({"$ref": location}).operation.defect.message
        )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (Call.taking(ref("A"), schemas={"A": ref("A")}), "leads back to itself"),
        (Call.taking(ref("A"), schemas={"A": {"anyOf": [ref("A")]}}), "is made of itself"),
        (Call(path="/a/%2e%2e/admin"), "has a '.' or '..' in it"),
        (
            Call(parameters=[parameter("header", name="a\r\nb", required=True)]),
            "cannot be the name",
        ),
        (Call.taking({"type": "object"}, "application/xml"), "only as XML"),
    ],
)
def test_an_operation_that_cannot_be_called_says_why(call, cause):
    assert cause in call.operation.defect.message


def test_an_unknown_version_is_refused():
    with pytest.raises(SpecificationError, match=r"api.yaml:1: the version '1.2' is unknown"):
        read("swagger: '1.2'")
