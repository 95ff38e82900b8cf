"""Recording with the engine's own calls."""

from dataclasses import astuple

import pytest
import yaml

from certification.engine.credentials.model import ApiKey, Credentials
from certification.engine.levels.matrix import cell_of
from portal.demo.examples.locator import RELEASES
from tests.certification.engine.recording.support import SHOP, Shop, files_of, recorded, replayed
from tests.support.servers import closed_port, serve

SHOP_OPTIONS = {"strategies": ("disciplined",), "max_calls": 280}


def test_a_recording_of_a_stateful_service_passes_after_a_restart_and_catches_a_fault(examples):
    files, endpoint = files_of("files"), examples.endpoint("files")
    suite = recorded(files, endpoint, max_calls=700).text
    assert "fault:" in suite
    examples.switch("files", "files")
    assert replayed(files, suite, endpoint).verdict == "passed"
    examples.switch("files", "files-opens-twice")
    assert replayed(files, suite, endpoint).verdict == "failed"


def test_five_releases_give_the_matrix_that_their_changes_imply(examples):
    endpoint, suites, matrix = examples.endpoint("locator"), {}, {}
    for now in RELEASES:
        examples.release_locator(now)
        suites[now] = recorded(files_of("locator", True), endpoint, strategies=("suite",)).text
        for acquired, suite in suites.items():
            report = replayed(files_of("locator"), suite, endpoint, mode="soft")
            cases, strong, soft, untested = astuple(cell_of(report.cases))
            assert (cases, untested, report.verdict) == (10, 0, "failed" if soft else "passed")
            matrix.setdefault(acquired, []).append((strong, soft))
    assert matrix == {
        "1.0": [(0, 0), (0, 0), (8, 0), (8, 1), (8, 2)],
        "1.1": [(0, 0), (8, 0), (8, 1), (8, 2)],
        "1.2": [(0, 0), (1, 1), (2, 2)],
        "1.3": [(0, 0), (1, 1)],
        "1.4": [(0, 0)],
    }


def test_what_would_differ_after_a_restart_on_another_day_is_left_out_with_its_reason():
    key = Credentials(api_keys=(ApiKey(place="header", name="X-Key", value="open-sesame"),))
    with serve(Shop()) as endpoint:
        result = recorded(SHOP, endpoint, credentials=key, **SHOP_OPTIONS)
    assert {field: reason for call, field, reason in result.left_out if call == "status"} == {
        "result.served": "differs between replays",
        "result.offerEnds": "follows the clock",
        "result.greeting": "follows the clock",
        "result.midnight": "follows the clock",
        "result.build": "an id that the service chose",
        "result.self": "holds the service's address",
        "result.caller": "a secret",
    }
    assert "open-sesame" not in result.text
    steps = [step for case in yaml.safe_load(result.text)["cases"] for step in case["steps"]]
    status = next(step for step in steps if step["call"] == "status")
    assert status["answer"].keys() == {"currency", "founded", "regions"}
    assert "result.currency" in yaml.safe_load(result.text)["soft"]["status"]
    assert any(str(step.get("inputs", {}).get("id")).startswith("=") for step in steps)

    with serve(later := Shop(days=3)) as endpoint:
        assert replayed(SHOP, result.text, endpoint).verdict == "passed"
        later.currency = "USD"
        assert replayed(SHOP, result.text, endpoint).verdict == "failed"


def test_without_leave_only_operations_free_of_side_effects_are_called():
    with serve(shop := Shop()) as endpoint:
        result = recorded(SHOP, endpoint, side_effects=False, **SHOP_OPTIONS)
    assert (shop.orders, shop.tokens) == ({}, set())
    assert result.operations == ["listOrders", "status"]


@pytest.mark.parametrize("most", [8, 60])
def test_the_limit_on_calls_counts_the_replays_too(examples, most):
    result = recorded(files_of("postage"), examples.endpoint("postage"), max_calls=most)
    assert result.cases
    assert result.calls == examples.calls("postage") <= most


def test_a_dead_endpoint_gives_no_suite_and_says_why():
    with closed_port() as endpoint:
        result = recorded(files_of("postage"), endpoint)
    assert result.text == ""
    assert "could not be reached" in result.notes[0]


def test_a_password_that_the_specification_spells_out_becomes_a_parameter():
    files = SHOP | {"audition.yaml": "inputs: {login: {password: tr0ub4dor}}"}
    with serve(Shop()) as endpoint:
        result = recorded(files, endpoint, **SHOP_OPTIONS)
    assert "tr0ub4dor" not in result.text
    assert ("login" in result.operations, result.secrets) == (True, {"password": "tr0ub4dor"})
