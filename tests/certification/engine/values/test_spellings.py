from decimal import Decimal
from itertools import islice
from random import Random

import pytest

from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue, simplest
from registry.descriptions.values.moments import Moment
from tests.registry.descriptions.formats.wsdl.samples import (
    Echo,
    echo,
    element,
    envelope,
    restriction,
    sequence,
    wsdl,
)
from tests.support.auditions import report_of
from tests.support.servers import serve

NOON = Moment.parse("dateTime", "2030-01-15T12:00:00Z")
FIELD = sequence(element("v", "t:V"))


@pytest.mark.parametrize(
    ("base", "facets", "value", "text"),
    [
        ("boolean", {"pattern": "0|1"}, True, "1"),
        ("int", {"pattern": r"\d{5}", "maxInclusive": 20}, 7, "00007"),
        ("int", {"pattern": r"[+-]\d{2}"}, 7, "+07"),
        ("decimal", {"pattern": r"\d{1,3}\.\d{2}"}, Decimal("1.5"), "1.50"),
        ("double", {"pattern": r"\d\.\dE\d"}, Decimal(150), "1.5E2"),
        ("dateTime", {"pattern": r".+\.\d{3}\+01:00"}, NOON, "2030-01-15T13:00:00.000+01:00"),
        ("date", {"pattern": r".+-05:00"}, Moment.parse("date", "2030-01-15"), "2030-01-15-05:00"),
        ("time", {"pattern": r".+\.\d"}, Moment.parse("time", "12:00:00"), "12:00:00.0"),
    ],
)
def test_a_value_is_spelled_as_its_pattern_wants(base, facets, value, text):
    call = Echo.of(FIELD, restriction("V", f"xs:{base}", **facets))
    assert call.written({"v": value})[0].text == text
    assert call.echoed({"v": value}) == {"v": value}
    made = list(islice(partitions(call.operation.request, Random(0)), 20))
    assert len(made) > 1
    assert [call.breach(each) for each in made] == [""] * len(made)


def test_attributes_and_the_items_of_lists_are_spelled_too():
    types = restriction("V", "xs:boolean", pattern="0|1")
    types += '<xs:simpleType name="L"><xs:list itemType="t:V"/></xs:simpleType>'
    call = Echo.of(sequence(element("v", "t:L")) + '<xs:attribute name="a" type="t:V"/>', types)
    written = call.written({"v": [True, False], "a": False})
    assert (written[0].text, written.get("a")) == ("1 0", "0")


def test_a_field_without_a_findable_value_is_named_and_can_be_supplied():
    types = restriction("W", "xs:string", pattern="a.{30}") + restriction(
        "V", "t:W", pattern=".{29}zq"
    ).replace("</xs:restriction>", '<xs:length value="31"/></xs:restriction>')
    types += restriction("U", "t:V", pattern=".{9}needle.+")
    text = wsdl(echo(sequence(element("v", "t:U"))) + types)
    with pytest.raises(NoValue, match="for U, in the field 'v'"):
        simplest(Echo(text).operation.request)
    value = f"{'a' * 9}needle{'a' * 14}zq"
    files = {"echo.wsdl": text, "audition.yaml": f"inputs: {{echo: {{v: {value}}}}}"}
    answer = envelope(f'<echo xmlns="urn:t"><v>{value}</v></echo>')
    with serve(lambda call: (200 if call.body else 404, "text/xml", answer)) as url:
        report = report_of(files, url, strategies=("disciplined",), max_calls=5)
    assert report.verdict == "passed", report.summary
