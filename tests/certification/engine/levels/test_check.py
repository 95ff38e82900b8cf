"""A contract's check, against real servers."""

import json
from dataclasses import asdict

import pytest

from certification.engine.levels.baseline import Aims, measure_baseline
from certification.engine.levels.check import check
from registry.descriptions.formats.agreements.model import Objective
from tests.certification.engine.recording.support import files_of, options_for, specification_of
from tests.support.servers import closed_port, serve

SUITE = """
suite: S
cases:
  - case: Europe
    steps:
      - call: locate
        inputs: {address: 79.1.1.1}
        answer: {country: EU, description: Europe}
        ignore: [result.lookupId, result.time]
        soft: [result.country]
"""
SPECIFICATION = specification_of(files_of("locator") | {"s.yaml": SUITE})


def within(limit, **keys):
    return Objective(name="speed", metric="response_time", limit=limit, **keys)


def checked(endpoint, *objectives, **options):
    *_, last = check(SPECIFICATION, options_for(endpoint, **options), objectives)
    return last


def signs(result):
    return tuple(result.signs[each] for each in ("behaviour", "slowness", "outage"))


@pytest.mark.parametrize(
    ("release", "mode", "behaviour"),
    [
        ("1.1", "strong", "good"),
        ("1.2", "strong", "bad"),
        ("1.2", "soft", "good"),
        ("1.3", "soft", "bad"),
    ],
)
def test_a_changed_answer_is_wrong_behaviour(examples, release, mode, behaviour):
    examples.release_locator(release)
    assert signs(checked(examples.endpoint("locator"), mode=mode)) == (behaviour, "good", "good")


@pytest.mark.parametrize("about", [{"case": "Europe"}, {"operation": "LOCATE"}, {}])
def test_a_slow_service_gets_a_closer_look_and_is_only_slow(examples, about):
    examples.slow_down("locator", 0.004)
    result = checked(examples.endpoint("locator"), within(0.003, **about))
    assert signs(result) == ("good", "bad", "good")
    assert result.standings[0].samples == 20
    assert "at most 3 ms" in result.reasons["slowness"]


def test_a_check_is_plain_data_and_names_what_it_could_not_measure(examples):
    stray = Objective(name="other", metric="response_time", limit=1, operation="shrink")
    result = checked(examples.endpoint("locator"), within(60, case="S: Europe"), stray)
    data = json.loads(json.dumps(asdict(result)))
    assert [each["status"] for each in data["standings"]] == ["met", "unknown"]
    assert "no case calls an operation 'shrink'" in data["standings"][1]["message"]
    assert data["calls"] == data["usage"]["calls"] == examples.calls("locator") == 6


@pytest.mark.parametrize(
    ("status", "outage"), [(503, "bad"), (500, "bad"), (401, "unknown"), (429, "unknown")]
)
def test_an_outage_is_told_from_a_failure_of_ours(status, outage):
    with serve(
        lambda _: (status, "text/html", "<html>No.</html>", {"Retry-After": "0"})
    ) as endpoint:
        result = checked(endpoint, within(1))
    assert signs(result) == ("unknown", "unknown", outage)
    assert result.usage.availability == (0 if outage == "bad" else None)


def test_a_dead_endpoint_is_an_outage():
    with closed_port() as endpoint:
        assert signs(checked(endpoint)) == ("unknown", "unknown", "bad")


def test_a_baseline_bounds_response_time_and_throughput_by_what_it_measured(examples):
    examples.slow_down("locator", 0.01)
    options = options_for(examples.endpoint("locator"))
    *_, measured = measure_baseline(SPECIFICATION, options, Aims(plays=10, tolerance=1))
    time, throughput = measured.objectives
    assert (time.case, measured.calls) == ("S: Europe", 10)
    assert time.baseline >= 0.005
    assert time.limit == pytest.approx(2 * time.baseline, rel=0.02)
    assert throughput.limit == pytest.approx(1 / time.limit, rel=0.02)


def test_a_secret_that_is_also_a_word_of_the_report_changes_nothing(examples):
    params = {"password": "pass", "region": "Europe"}
    result = checked(examples.endpoint("locator"), within(60, case="Europe"), params=params)
    assert (signs(result), result.standings[0].status) == (("good", "good", "good"), "met")
