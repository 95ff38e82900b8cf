"""An answer that is read field by field gives just what one that is read whole does."""

import json
import pickle
from itertools import product

import pytest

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
    ],
    ids=["plain", "nil", "undeclared", "invalid", "dates", "invalid JSON"],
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
