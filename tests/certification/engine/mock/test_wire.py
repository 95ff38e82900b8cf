import json
from decimal import Decimal
from random import Random

import pytest
import requests
import zeep

from certification.engine.bindings.choice import bind, serving_of
from certification.engine.mock.host import Host
from certification.engine.mock.random_walks import incoming
from certification.engine.mock.stand_in import Mock
from certification.engine.values.valid import draw
from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.certification.engine.mock.shop import specification_of

LIBRARY = EXAMPLES["library"].specification
NUMBERS = {"type": "array", "items": {"type": "integer"}, "minItems": 1}
PAIR = {
    "type": "object",
    "required": ["a", "b"],
    "additionalProperties": False,
    "properties": {"a": {"type": "integer"}, "b": {"type": "string", "minLength": 1}},
}
STYLES = [
    *((where, "simple") for where in ("path", "header")),
    *(("path", style) for style in ("label", "matrix")),
    *(("query", style) for style in ("form", "pipeDelimited", "spaceDelimited", "deepObject")),
    ("cookie", "form"),
]


def mock_of(folder, change=lambda content: content):
    files = Bundle.from_paths([folder]).files
    bundle = Bundle((name, change(content)) for name, content in files.items())
    return Mock(read_specification(bundle), {}, bundle=bundle)


@pytest.mark.parametrize("namespace", [b"wsdl/soap/", b"wsdl/soap12/"])
def test_zeep_holds_a_conversation_from_the_served_wsdl_alone(namespace):
    mock = mock_of(LIBRARY, lambda content: content.replace(b"wsdl/soap/", namespace))
    with Host(mock.respond) as host:
        library = zeep.Client(f"{host.address}/?wsdl").service
        card = library.join(name="Zoë <&>")
        assert library.borrow(card=card, books=3).loans == 3
        with pytest.raises(zeep.exceptions.Fault, match="borrow is refused") as raised:
            library.borrow(card=card, books=3)
        assert raised.value.detail[0].tag.endswith("}LoanLimit")
        assert library.giveBack(card=card, daysLate=3).owed == Decimal("0.75")
        with pytest.raises(zeep.exceptions.Fault, match="not allowed in state 'suspended'"):
            library.borrow(card=card, books=1)
        with pytest.raises(zeep.exceptions.Fault, match=r"not valid.*books"):
            library.borrow(card=card, books=0)


def test_a_wsdl_s_imports_are_served_and_no_other_file():
    with Host(mock_of(LIBRARY.parent / "files").respond) as host:
        assert zeep.Client(f"{host.address}/?wsdl").service.open(mode="write") == 0
        assert requests.get(f"{host.address}/?wsdl=2").status_code == 404


@pytest.mark.parametrize(
    ("inside", "words"),
    [("<borow/>", "Did you mean 'borrow'?"), ("<join>", "not well-formed"), ("", "an empty Body")],
)
def test_a_request_for_no_operation_gets_a_fault(inside, words):
    envelope = '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>{}'
    body = f"{envelope.format(inside)}</s:Body></s:Envelope>".encode()
    reply = mock_of(LIBRARY).respond("POST", "/", {"Content-Type": "text/xml"}, body)
    assert reply.status == 500
    assert "<faultcode>soap:Client" in reply.body.decode()
    assert words in reply.body.decode()


def assert_read_as_written(path, operation):
    operation |= {"operationId": "it", "responses": {"204": {"description": "ok"}}}
    api = json.dumps({"openapi": "3.0.3", "paths": {path: {"post": operation}}})
    interface = specification_of(api=api).interface
    binding, serving = bind(interface, "http://127.0.0.1"), serving_of(interface)
    for seed in range(10):
        inputs = draw(interface.operations["it"].request, Random(seed))
        heard = serving.read(incoming(binding.encode(interface.operations["it"], inputs)))
        assert (heard.inputs, heard.breach) == (inputs, "")


@pytest.mark.parametrize(("location", "style"), STYLES)
def test_a_parameter_is_read_as_it_was_written(location, style):
    for schema in (NUMBERS, {"type": "boolean"}, PAIR):
        for explode in (True, False):
            parameter = {"name": "p", "in": location, "required": True, "schema": schema}
            parameter |= {"style": style, "explode": explode}
            assert_read_as_written(
                "/{p}" if location == "path" else "/", {"parameters": [parameter]}
            )


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_a_form_is_read_as_it_was_written(kind):
    schema = PAIR | {"properties": {"a": NUMBERS, "b": PAIR}}
    body = {"required": True, "content": {kind: {"schema": schema}}}
    assert_read_as_written("/", {"requestBody": body})
