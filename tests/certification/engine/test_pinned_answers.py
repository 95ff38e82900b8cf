"""Strong and soft checks."""

import json
import time
from dataclasses import astuple

import pytest
import yaml

from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.problems import SpecificationError
from tests.certification.engine.recording.support import SHOP, files_of, replayed, specification_of
from tests.support.servers import serve

PINNED = {"total": 2.5, "note": "hi", "items": [{"id": 1, "n": 3}, {"id": 2, "n": 4}]}


def suite(*steps, **keys):
    return yaml.safe_dump({"suite": "S", **keys, "cases": [{"case": "it", "steps": list(steps)}]})


def judged(body, mode="strong", **keys):
    step = {"call": "status", "answer": PINNED, "soft": ["result.total", "result.items.n"]} | keys
    text = body if isinstance(body, str) else json.dumps(PINNED | body)
    with serve(lambda _: (200, "application/json", text)) as endpoint:
        return replayed(SHOP, suite(step), endpoint, mode=mode)


@pytest.mark.parametrize(
    ("body", "keys", "strong", "soft"),
    [
        (
            '{"items":[{"n":3,"id":1},{"n":4.0,"id":2}],"note":"hi","total":25e-1}',
            {},
            "passed",
            "passed",
        ),
        ({"note": "hi there"}, {}, "failed", "passed"),
        ({"extra": 1}, {}, "failed", "passed"),
        ({"note": "ho"}, {"ignore": ["result.note"]}, "passed", "passed"),
        ({}, {"status": 201}, "failed", "passed"),
        ({"total": 2.51}, {}, "failed", "failed"),
        ({"items": PINNED["items"][:1]}, {}, "failed", "failed"),
        ({"items": PINNED["items"][:1]}, {"soft": ["result.items[0].n"]}, "failed", "passed"),
        ({"items": PINNED["items"][::-1]}, {}, "failed", "failed"),
        ({"items": PINNED["items"][::-1]}, {"unordered": ["result.items"]}, "passed", "passed"),
    ],
)
def test_one_run_gives_the_outcome_under_both_checks(body, keys, strong, soft):
    for mode, verdict in (("strong", strong), ("soft", soft)):
        report = judged(body, mode, **keys)
        assert (report.verdict, report.cases[0].strong, report.cases[0].soft) == (
            verdict,
            strong,
            soft,
        )


def test_a_failure_holds_expected_against_actual_by_field():
    report = judged({"note": "ho", "items": [{"id": 1, "n": 3}, {"id": 2, "n": 5}]})
    assert [astuple(each) for each in report.findings[0].differences] == [
        (1, "status", "result.items[1].n", "4", "5", True),
        (1, "status", "result.note", "'hi'", "'ho'", False),
    ]
    assert report.cases[0].differences == report.findings[0].differences


def test_a_case_goes_on_past_a_strong_failure_to_find_its_soft_outcome():
    steps = [
        {"call": "status", "answer": {"n": 0}},
        {"call": "status", "answer": {"n": 0}, "soft": "result.n"},
    ]
    with serve(lambda _: (200, "application/json", '{"n": 1}')) as endpoint:
        assert replayed(SHOP, suite(*steps), endpoint).cases[0].soft == "failed"


@pytest.mark.parametrize(("seconds", "verdict"), [(0.01, "inconclusive"), (60, "failed")])
def test_an_answer_that_came_past_its_deadline_is_not_held_against_the_service(seconds, verdict):
    def slow(_):
        time.sleep(0.01)
        return 200, "application/json", '{"n": 1}'

    late = {"call": "status", "answer": {"n": 0}, "deadline": {"call": 1, "seconds": seconds}}
    with serve(slow) as endpoint:
        assert replayed(SHOP, suite({"call": "status"}, late), endpoint).verdict == verdict


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"answer": {}, "soft": ["result.contry"]}, "Did you mean 'country'"),
        ({"answer": {}, "ignore": ["time"]}, "Write 'result.time'"),
        ({"answer": {"contry": "US"}}, "Did you mean 'country'"),
        ({"soft": ["result.country"]}, "goes with an 'answer'"),
        ({"deadline": {"call": 1, "seconds": 1}}, "an earlier call"),
    ],
)
def test_a_slip_in_a_pinned_step_is_named(keys, message):
    with pytest.raises(SpecificationError, match=message):
        specification_of(files_of("locator") | {"s.yaml": suite({"call": "locate", **keys})})


def test_a_pinned_suite_is_exported_as_it_was_read():
    first = {
        "call": "status",
        "set": {"t": "result.t"},
        "answer": None,
        "ignore": {"result.t": "why"},
    }
    second = {
        "call": "status",
        "headers": {"X-T": "=t"},
        "deadline": {"call": 1, "seconds": 1.5},
        "answer": {"a": ["=t", "007"]},
        "status": 200,
        "unordered": ["result.a"],
        "soft": [],
    }
    text = suite(first, second, soft={"status": ["result.a"]})
    [read] = specification_of(SHOP | {"s.yaml": text}).suites
    assert yaml.safe_load(suite_yaml(read)) == yaml.safe_load(text)
