import pytest

from certification.engine.options import OptionError
from tests.actors.providers import files
from tests.samples.library import MANIFEST, library
from tests.support.auditions import musts, report_of

EMPTY_IN_THE_PROFILE = """
protocol: Holds
initial: free
transitions: [{from: free, call: collect, fault: any, requirement: LIB-8}]
"""


def lending(examples, slug, given=None, **options):
    options = {"profile": "Lending", "max_calls": 200} | options
    return report_of(given or library(), examples.endpoint(slug), **options)


@pytest.mark.parametrize(
    "slug",
    [
        "library",
        "library-lends-one-too-many",
        "library-miscounts-fines",
        "library-counts-refused-loans",
    ],
)
def test_whatever_a_service_does_beyond_its_profile_it_passes(examples, slug):
    report = lending(examples, slug)
    assert (report.verdict, musts(report)) == ("passed", []), report.summary
    called = {each.operation for each in report.timings}
    assert called == {"join", "borrow", "giveBack", "account", "leave"}
    covered = {e.name for e in report.coverage if (e.kind, e.status) == ("requirement", "covered")}
    assert covered == {"LIB-1", "LIB-2", "LIB-4", "LIB-10", "LIB-11"}


def test_a_fault_within_the_profile_fails_it(examples):
    given = library(MANIFEST.replace("[LIB-1, LIB-2,", "[LIB-1, LIB-2, LIB-3,"))
    report = lending(examples, "library-lends-one-too-many", given)
    assert {each.requirement for each in musts(report)} == {"LIB-3"}


def test_a_broken_should_requirement_is_only_advice(examples):
    given = library(MANIFEST.replace("id: LIB-7,", "id: LIB-7, level: should,"))
    report = lending(examples, "library-names-the-wrong-fault", given, profile="")
    assert {each.level for each in report.findings if each.requirement == "LIB-7"} == {"should"}
    assert musts(report) == []


def test_transitions_keep_their_place_on_the_whole_diagram(examples):
    report = lending(examples, "library", library() | {"z.yaml": EMPTY_IN_THE_PROFILE})
    marks = {each.requirement: each.mark for each in report.coverage if each.kind == "transition"}
    assert (report.verdict, marks["LIB-4"], marks["LIB-11"]) == ("passed", "0/edge/3", "0/edge/16")


def test_an_unknown_profile_is_refused_with_a_hint(examples):
    with pytest.raises(OptionError, match="Did you mean 'Lending'"):
        lending(examples, "library", profile="lendin")


def test_a_requirement_answers_for_the_operations_that_it_asks_for(examples):
    manifest = """
requirements:
  - {id: OFFER, text: Arrival is offered., operations: arrival}
  - {id: POST-1, text: Zones are listed., operations: zones}
profiles: [{name: Zones, requirements: POST-1}]
"""
    given = dict(files()) | {"audition.yaml": manifest}
    del given[next(name for name in given if "suite" in name)]
    endpoint = examples.endpoint("postage-writes-local-dates")
    whole = report_of(given, endpoint, max_calls=40)
    assert {each.requirement for each in musts(whole)} == {"OFFER"}
    part = report_of(given, endpoint, max_calls=40, profile="Zones")
    assert (part.verdict, [each.operation for each in part.timings]) == (
        "passed",
        ["quote", "zones"],
    )
    assert [(e.name, e.status) for e in part.coverage if e.kind == "requirement"] == [
        ("POST-1", "covered")
    ]


@pytest.mark.parametrize("slug", ["library", "library-holds-for-ever"])
def test_a_time_out_beyond_the_profile_may_come_or_not(examples, slug):
    given = library(MANIFEST.replace("[LIB-1, LIB-2,", "[LIB-1, LIB-2, LIB-8,"))
    report = lending(examples, slug, given)
    assert (report.verdict, musts(report)) == ("passed", []), report.summary
    assert "collect" in {each.operation for each in report.timings}
