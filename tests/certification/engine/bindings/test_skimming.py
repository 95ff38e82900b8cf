"""An answer that is read field by field gives just what one that is read whole does."""

import json
import pickle
from codecs import BOM_UTF8
from itertools import product

import pytest
from hypothesis import example, given, settings, strategies

from certification.engine.bindings.rest.content import UnreadJson
from certification.engine.bindings.soap.unread import UnreadMessage
from portal.network.messages import Response
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.values.paths import value_at
from registry.descriptions.values.unread import read_at
from tests.registry.descriptions.formats.openapi.samples import TEXT, Call, thing
from tests.registry.descriptions.formats.wsdl.samples import (
    Echo,
    echo,
    element,
    envelope,
    sequence,
    wsdl,
)
from tests.support.auditions import report_of
from tests.support.servers import serve

LINE = sequence(
    element("day", "xs:date", 'minOccurs="0"'),
    element("n", "xs:int", 'minOccurs="0" maxOccurs="unbounded" nillable="true" default="7"'),
)
CONTENT = sequence(
    element("n", "xs:decimal", 'minOccurs="0"'),
    element("line", "t:Line", 'minOccurs="0" maxOccurs="unbounded" nillable="true"'),
    element("day", "xs:anyType", 'minOccurs="0"'),
    '<xs:any namespace="##other" processContents="lax" minOccurs="0"/>',
)
WSDL = wsdl(
    echo(CONTENT) + f'<xs:complexType name="Line">{LINE}<xs:attribute name="id"/></xs:complexType>'
)
ORDER = Echo(WSDL)
DATE = TEXT | {"format": "date"}
ITEM = thing(day={"anyOf": [DATE, {"type": "integer"}]}, n={"type": "array", "items": DATE})
LISTING = Call.giving(thing(day=DATE, line={"type": "array", "items": ITEM}))
KEYS = ("line", "n", "day", "id", 0, 1, 2, -1)
PATHS = [path for length in range(5) for path in product(KEYS, repeat=length)]
NUMBER_RULES = [
    Call.giving(thing(n=rule))
    for rule in (
        {"type": "number", "maximum": 0.1},
        {"type": "number", "multipleOf": 0.01},
        {"type": "integer", "format": "int64"},
        {"type": "array", "uniqueItems": True},
        {"type": "string", "maxLength": 2},
    )
]
NUMBERS = strategies.from_regex(r"-?[0-9]{1,20}(\.[0-9]{1,22})?(e-?[0-9]{1,3})?", fullmatch=True)
VALUES = NUMBERS | strategies.text(max_size=3).map(json.dumps)
JSON_TEXTS = (VALUES | strategies.lists(VALUES, max_size=3).map(",".join).map("[{}]".format)).map(
    '{{"n": {}}}'.format
)
NESTED = "<a>" * 1_000 + "</a>" * 1_000


def order(children):
    return Response(200, envelope(f'<echo xmlns="urn:t">{children}</echo>').encode(), "text/xml")


def listing(value):
    return Response(200, json.dumps(value).encode(), "application/json")


@pytest.mark.parametrize(
    ("call", "response"),
    [
        (ORDER, order('<n>1.50</n><line id="a"><day> 2030-01-05 </day><n>1</n><n/></line><line/>')),
        (ORDER, order('<line xsi:nil="true"/><line><n xsi:nil="true"/><n>2</n></line>')),
        (ORDER, order('<day><n>1</n></day><n xmlns="urn:other">2</n>')),
        (ORDER, order("<n>1</n><n>2</n><line><n>x</n></line><day/><line><id>3</id></line>")),
        (LISTING, listing({"day": "2030-01-05", "line": [{"day": "2030-01-06"}, {"day": 0}]})),
        (LISTING, listing({"line": [{"n": ["2030-01-05", "soon"], "id": "2030-01-05"}, None]})),
        (LISTING, listing({"day": "2030-01-05", "line": [{"day": 1, "id": [0.1, None]}, {}]})),
        (LISTING, listing({"n": "text", "id": {"0": True}, "line": [{"n": ["2030-01-05"]}]})),
    ],
    ids=["plain", "nil", "undeclared", "invalid", "dates", "invalid JSON", "numbers", "open"],
)
def test_each_path_finds_what_it_would_in_the_whole(call, response):
    whole = call.binding.decode(call.operation, response).result
    for path in (each for each in PATHS if value_at(whole, each[:-1]) is not None):
        skimmed = call.binding.skim(call.operation, response)
        assert repr(read_at(skimmed.content, path)) == repr(value_at(whole, path)), path


def test_a_simple_field_is_found_without_reading_the_others(monkeypatch):
    monkeypatch.delattr(UnreadMessage, "read")
    answer = ORDER.binding.skim(ORDER.operation, order("<line/><line><n>3</n><n>4</n></line>"))
    assert read_at(answer.content, ("line", 1, "n", 1)) == 4


def test_a_simple_json_field_is_found_without_reading_the_others(monkeypatch):
    monkeypatch.delattr(UnreadJson, "read")
    response = listing({"line": [{}, {"day": 3, "n": ["2030-01-05"]}]})
    content = LISTING.binding.skim(LISTING.operation, response).content
    assert read_at(content, ("line", 1, "day")) == 3
    assert str(read_at(content, ("line", 1, "n", 0))) == "2030-01-05"


@settings(max_examples=150)
@given(JSON_TEXTS, strategies.sampled_from(NUMBER_RULES))
@example('{"n": 1, "\\u006e": 0.10000000000000000001}', NUMBER_RULES[0])
def test_json_is_judged_alike_as_text_and_as_values(text, call):
    def judged(body):
        return repr(call.binding.decode(call.operation, Response(200, body, "application/json")))

    assert judged(text.encode()) == judged(BOM_UTF8 + text.encode())  # a mark has it read first


def test_a_json_number_too_long_to_read_is_undefined_and_not_null():
    response = Response(200, b'{"n": 1, "id": %s}' % (b"9" * 5_000), "application/json")
    content = LISTING.binding.skim(LISTING.operation, response).content
    assert read_at(content, ("n",)) == 1
    with pytest.raises(Undefined):
        read_at(content, ("id",))


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
def test_json_in_a_wide_encoding_is_read_only_where_the_header_says_so(codec):
    def decoded(header):
        return LISTING.binding.decode(LISTING.operation, Response(200, body, header))

    body = '{"n": 1}'.encode(codec)
    assert decoded("application/json").breach.startswith("the body is not JSON")
    assert decoded(f"application/json; charset={codec}").result == {"n": 1}


def test_a_name_after_many_lists_is_read_from_the_items_in_order():
    body = b'{"id": [%s{"n": 1}, {"n": [2]}%s, {"n": 3}]}' % (b"[" * 600, b"]" * 600)
    answer = LISTING.binding.skim(LISTING.operation, Response(200, body, "application/json"))
    assert read_at(answer.content, ("id", "n")) == [1, 2, 3]


def test_a_field_that_nobody_reads_is_still_validated():
    answer = ORDER.binding.skim(ORDER.operation, order("<n>1</n><line><n>x</n></line>"))
    assert "'x'" in answer.breach


def test_an_unread_answer_survives_a_checkpoint():
    answer = ORDER.binding.skim(ORDER.operation, order("<line><n>3</n></line>"))
    assert pickle.loads(pickle.dumps(answer)).result == {"line": [{"n": [3]}]}


def test_what_is_too_deep_to_read_is_undefined_and_not_null():
    response = order(f"<n>1</n><day>{NESTED}</day>")
    content = ORDER.binding.skim(ORDER.operation, response).content
    assert read_at(content, ("n",)) == 1
    with pytest.raises(Undefined):
        read_at(content, ("day",))
    assert ORDER.binding.decode(ORDER.operation, response).unchecked


@pytest.mark.parametrize(
    ("expected", "verdict"),
    [("result.n = 1", "passed"), ("result.n = 2", "failed"), ("result.day = 1", "inconclusive")],
)
def test_a_step_is_undecided_only_if_it_reads_what_is_too_deep(expected, verdict):
    suite = {
        "suite": "s",
        "cases": [{"case": "c", "steps": [{"call": "echo", "expect": expected}]}],
    }
    files = {"echo.wsdl": WSDL, "s.suite.yaml": json.dumps(suite)}
    body = order(f"<n>1</n><day>{NESTED}</day>").body
    with serve(lambda _call: (200, "text/xml", body)) as endpoint:
        assert report_of(files, endpoint, strategies=("suite",)).verdict == verdict
