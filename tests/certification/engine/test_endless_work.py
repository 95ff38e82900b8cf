"""Patterns and guards that would take for ever."""

import json
import re

import pytest

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from registry.descriptions.values import searching
from tests.actors.providers import files
from tests.support.auditions import musts, report_of
from tests.support.hostile import ENVELOPE
from tests.support.servers import serve

NEARLY = "a" * 60 + "!"
AMBIGUOUS = "(a|a)+"
ANSWER = "application/json", json.dumps({"x": NEARLY})
TEXT = {"type": "string"}


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(searching, "MAX_SECONDS", 0.05)
    yield
    searching._matcher.cache_clear()


def interface(taken=TEXT, given=TEXT):
    def content(field):
        schema = {"type": "object", "required": ["x"], "properties": {"x": field}}
        return {"content": {"application/json": {"schema": schema}}}

    operation = {
        "operationId": "op",
        "requestBody": content(taken) | {"required": True},
        "responses": {"200": content(given) | {"description": "Done"}},
    }
    about = {"openapi": "3.0.0", "info": {"title": "Slow", "version": "1"}}
    return {"api.json": json.dumps(about | {"paths": {"/": {"post": operation}}})}


def guarded(**rule):
    protocol = {"protocol": "P", "initial": "s", "variables": {"n": 2}}
    protocol["transitions"] = [{"from": "s", "call": "op", **rule}]
    return interface() | {"p.protocol.yaml": json.dumps(protocol)}


def audition(given, answer=ANSWER, **options):
    with serve(lambda call: (200, *answer)) as url:
        return report_of(given, url, **{"max_calls": 40} | options)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (interface(TEXT | {"pattern": f"^{AMBIGUOUS}$", "example": NEARLY}), "took more than"),
        (interface(TEXT | {"pattern": "^((a{1000}){1000}){1000}$"}), "repeats to more than"),
        (interface(TEXT | {"pattern": "a{1000000000}"}), "repeats to more than"),
        (guarded(pre=f'matches("{NEARLY}", "{AMBIGUOUS}")'), "took more than"),
        (guarded(post=f'matches(result.x, "{AMBIGUOUS}")'), "took more than"),
    ],
)
def test_a_pattern_that_would_take_for_ever_is_refused_by_name(given, cause):
    with pytest.raises(SpecificationError, match=f"The pattern '.*a.*' {cause}"):
        audition(given)


def test_a_guard_that_repeats_without_measure_is_refused_as_it_is_read():
    given = guarded(post='matches(result.x, "b|((a?){9999}){9999}")')
    with pytest.raises(SpecificationError, match=r"p.protocol.yaml:1: .* repeats to more than"):
        read_specification(Bundle((name, text.encode()) for name, text in given.items()))


def test_a_simple_pattern_is_timed_on_a_long_text():
    with pytest.raises(SpecificationError, match="took more than"):
        searching.finds(re.compile("a*a*[bc]"), "a" * 100_000)


def test_an_xml_schemas_pattern_is_timed_too():
    wsdl = dict(files())["postage.wsdl"].decode()
    listed = wsdl[wsdl.index("<xs:enumeration") : wsdl.index("</xs:restriction>")]
    zones = "<zonesResponse xmlns='urn:audition:examples:postage'><zone>{}</zone></zonesResponse>"
    body = ENVELOPE.format(zones.format(NEARLY))
    given = {"postage.wsdl": wsdl.replace(listed, f'<xs:pattern value="{AMBIGUOUS}"/>')}
    with pytest.raises(SpecificationError, match="took more than"):
        audition(given, ("text/xml", body))


def test_a_pattern_with_nested_repeats_that_people_really_write_is_applied():
    assert not searching.fits(r"(\w+\s?)*", NEARLY)
    assert searching.fits(r"(\w+\s?)*", "two words")


def test_an_answer_that_the_validator_gives_up_on_is_not_blamed():
    given = interface(given=TEXT | {"pattern": r"^(?=a)(a|a)+\1$"})
    report = audition(given, max_calls=1, strategies=("operations",))
    assert (report.verdict, musts(report)) == ("inconclusive", [])


def test_a_variable_that_is_squared_at_each_step_does_not_end_the_run():
    assert musts(audition(guarded(pre="n > 0 or n = null", set={"n": "n * n"}))) == []
