import email
import json
from decimal import Decimal
from ipaddress import ip_network
from urllib.parse import parse_qs, unquote

import pytest

from certification.engine.bindings.rest.binding import RestBinding
from portal.network.client import fetch
from portal.network.policy import AddressPolicy
from registry.descriptions.values.moments import Moment
from tests.registry.descriptions.formats.openapi.samples import TEXT, WHOLE, Call, parameter, thing
from tests.support.servers import serve

LOOPBACK = AddressPolicy(public=False, networks=(ip_network("127.0.0.0/8"),))
BASE = "http://service.example/v1"
LIST, PAIR = ["a", "b c"], {"k": 1, "l": True}
FORM = "application/x-www-form-urlencoded"
HOSTILE = 'a/b?c#d&e=f; "g"\r\nX-Evil: ż'


@pytest.mark.parametrize(
    ("location", "style", "explode", "value", "spelled"),
    [
        ("path", "simple", False, LIST, "/a,b%20c"),
        ("path", "simple", True, PAIR, "/k=1,l=true"),
        ("path", "label", True, LIST, "/.a.b%20c"),
        ("path", "matrix", False, PAIR, "/;x=k,1,l,true"),
        ("path", "matrix", True, LIST, "/;x=a;x=b%20c"),
        ("path", "simple", False, "..", "/%2E%2E"),
        ("query", "form", True, LIST, "/?x=a&x=b%20c"),
        ("query", "form", True, PAIR, "/?k=1&l=true"),
        ("query", "form", False, LIST, "/?x=a,b%20c"),
        ("query", "pipeDelimited", False, LIST, "/?x=a%7Cb%20c"),
        ("query", "deepObject", True, PAIR, "/?x%5Bk%5D=1&x%5Bl%5D=true"),
    ],
)
def test_parameters_are_spelled_in_their_style(location, style, explode, value, spelled):
    parameters = [parameter(location, {}, style=style, explode=explode)]
    call = Call("/{x}" if location == "path" else "/", parameters=parameters)
    assert call.encode(x=value).url == BASE + spelled


def test_any_text_arrives_as_that_text():
    locations = ("path", "query", "header", "cookie")
    call = Call("/{path}", "get", parameters=[parameter(each, name=each) for each in locations])
    seen = []
    with serve(lambda request: seen.append(request) or (204, "", b"")) as url:
        binding = RestBinding(call.interface, url)
        fetch(binding.encode(call.operation, dict.fromkeys(locations, HOSTILE)), LOOPBACK)
    path, _, query = seen[0].path.partition("?")
    assert (unquote(path), path.count("/")) == (f"/{HOSTILE}", 1)
    assert parse_qs(query) == {"query": [HOSTILE]}
    assert unquote(seen[0].headers["Cookie"]) == f"cookie={HOSTILE}"
    assert unquote(seen[0].headers["header"].encode("latin-1")) == HOSTILE
    assert "X-Evil" not in seen[0].headers


def test_valid_values_keep_the_route_and_fit_a_header():
    call = Call(
        "/{x}", parameters=[parameter("path"), parameter("header", name="h", required=True)]
    )
    for each in call.draws(200):
        assert each["x"].strip(".")
        assert "/" not in each["x"]
        assert each["h"]
        assert each["h"].isascii()


def test_json_is_written_exactly_whatever_it_is_given():
    inputs = {
        "n": Decimal("0.10"),
        "day": Moment.parse("date", "2030-01-15"),
        "odd": ["\ud800", None],
    }
    body = Call.taking(thing()).encode(**inputs).body
    assert body == b'{"n":0.10,"day":"2030-01-15","odd":["\\ud800",null]}'


def test_a_body_that_is_no_object_is_the_field_body():
    assert Call.taking({"type": "array"}).encode(body=[1]).body == b"[1]"
    assert Call.taking(TEXT, "text/plain").encode(body="ż").body == "ż".encode()


def test_a_form_repeats_lists_and_holds_objects_as_json():
    request = Call.taking(thing(), FORM).encode(a=LIST, b=PAIR)
    assert parse_qs(request.body.decode()) == {"a": LIST, "b": ['{"k":1,"l":true}']}


def test_swagger_form_parameters_with_a_file_make_a_multipart_body():
    fields = [
        {"name": "scan", "in": "formData", "type": "file", "required": True},
        {"name": "tags", "in": "formData", "type": "array", "collectionFormat": "pipes"},
    ]
    call = Call(version="2.0", parameters=fields)
    request = call.encode(scan="--\r\n", tags=LIST)
    message = email.message_from_bytes(f"{request.headers[-1]}\r\n\r\n".encode() + request.body)
    parts = [(part.get_filename(), part.get_payload()) for part in message.get_payload()]
    assert parts == [("file", "--\r\n"), (None, "a|b c")]
    assert call.breach(tags=LIST) == "scan is missing"


@pytest.mark.parametrize(
    ("inputs", "breach"),
    [
        ({"n": "5", "t": 5}, ""),
        ({"n": 6}, "n is 6, above its maximum of 5"),
        ({"n": "abc"}, 'n is "abc", not of type integer'),
        ({"n": None}, "n is missing"),
        ({"unknown": 1}, ""),
        ({"t": {"a": "a"}}, ""),
        ({"x": ""}, ""),
        ({"x": "a"}, 'x is "a", shorter than its minimum length of 2'),
    ],
)
def test_a_request_is_judged_as_it_is_on_the_wire(inputs, breach):
    parameters = [
        parameter("path", TEXT | {"minLength": 2}),
        parameter("query", WHOLE | {"maximum": 5}, "n", required=True),
        parameter("query", name="t"),
    ]
    assert Call("/{x}", parameters=parameters).breach(**{"x": "ab", "n": 1} | inputs) == breach


def test_cents_are_never_misjudged():
    call = Call.taking(thing(x={"multipleOf": 0.01}))
    assert not any(call.breach(x=Decimal(cents) / 100) for cents in range(3_000))
    assert call.breach(x=Decimal("1.005")) == "x is 1.005, not a multiple of 0.01"


def test_garbled_bodies_are_malformed_or_of_the_wrong_type():
    call = Call.taking(thing(x=TEXT))
    bodies = [request.body for _, request in call.binding.garbled(call.operation, {"x": "a"})]
    assert bodies == [b'{"x":"a"', b"<not json>", b"[1]", b"1", b"null", b""]


def test_a_sample_shows_a_form_as_an_object_and_the_query_apart():
    call = Call.taking(thing(a=WHOLE), FORM, parameters=[parameter("query")])
    suffix, content = call.binding.sample(call.operation, {"x": "b c", "a": 1})
    sample = json.loads(content)
    assert (suffix, sample.pop("headers")["Content-Type"]) == (".json", FORM)
    assert sample == {"method": "POST", "path": "/a", "query": {"x": "b c"}, "body": {"a": 1}}
