"""Budgets, seeds, strategies, limits and side effects."""

import time
from dataclasses import asdict

import pytest

from certification.engine.events import Finished, Found, Progressed
from certification.engine.options import OptionError, Options
from certification.engine.run import audition
from portal.network.policy import LOOPBACK, PUBLIC
from tests.certification.engine.toys import Tank, status_of


def conversation_blind(log):
    return sorted(repr((name, fields | {"token": None})) for name, fields in log)


def test_the_default_budget_is_spent_and_not_exceeded():
    assert 1_450 <= Tank().audition(max_calls=None).calls <= 1_500


def test_a_limit_too_small_for_coverage_holds_and_says_what_it_left_out():
    tank = Tank()
    report = tank.audition(max_calls=12)
    assert (report.verdict, report.calls, len(tank.log)) == ("inconclusive", 12, 12)
    assert "the limit of 12 calls was reached" in report.summary


def test_a_budget_that_cuts_optional_tests_passes_and_names_them():
    report = Tank().audition(max_calls=200)
    assert report.verdict == "passed"
    assert report.notes[0].startswith("A budget of 200 calls left out some guard boundaries")


def test_one_seed_gives_the_same_calls_and_another_gives_others():
    logs = []
    for seed in (1, 1, 2):
        tank = Tank()
        tank.audition(seed=seed)
        logs.append(conversation_blind(tank.log))
    assert logs[0] == logs[1] != logs[2]


def test_the_disciplined_strategy_makes_no_illegal_call():
    class Strict(Tank):
        refusals = 0

        def handle(self, call):
            answer = super().handle(call)
            self.refusals += answer[0] == 500 and "Overflow" not in answer[2]
            return answer

    tank = Strict()
    assert tank.audition(strategies=("disciplined",)).verdict == "passed"
    assert tank.refusals == 0


def test_without_leave_for_side_effects_only_safe_operations_are_called():
    tank = Tank()
    report = tank.audition(tank.files() | {"audition.yaml": "safe: [gauge]"}, side_effects=False)
    assert {name for name, _ in tank.log} <= {"gauge"}
    assert report.verdict == "inconclusive"
    assert status_of(report, "operation", "fill") == "missed"
    assert "not declared safe to test" in report.summary


def test_a_rate_spaces_every_call():
    class Timed(Tank):
        arrivals = []

        def handle(self, call):
            self.arrivals.append(time.monotonic())
            return super().handle(call)

    started = time.monotonic()
    Timed().audition(rate=20, max_calls=21)
    assert len(Timed.arrivals) == 21
    assert Timed.arrivals[-1] - started > 1


def test_an_address_that_the_policy_refuses_gets_no_call():
    tank = Tank()
    report = tank.audition(policy=PUBLIC)
    assert (report.verdict, tank.log) == ("inconclusive", [])
    assert "127.0.0.1 is not admitted" in report.summary


def test_a_missing_parameter_is_refused_before_any_call():
    files = Tank().files() | {"audition.yaml": "inputs: {open: {label: =params.label}}"}
    with pytest.raises(OptionError, match="the parameter label"):
        Tank().audition(files)


def test_events_begin_with_progress_tell_each_finding_and_end_with_the_report():
    tank = Tank()
    tank.capacity = 31
    with tank.served() as url:
        options = Options(endpoint=url, policy=LOOPBACK, side_effects=True, max_calls=400)
        first, *between, last = audition(tank.specification(), options)
    assert isinstance(first, Progressed)
    assert isinstance(last, Finished)
    told = {each.finding.key: each.finding for each in between if isinstance(each, Found)}
    assert list(map(asdict, told.values())) == list(map(asdict, last.report.findings))
    assert "0/edge/0" in between[-1].marks


def test_a_parameter_reaches_the_service_and_stays_out_of_the_report():
    tank = Tank()
    files = tank.files() | {"audition.yaml": "inputs: {open: {label: =params.label}}"}
    tank.capacity = 31
    report = tank.audition(files, params={"label": "Hunter2Secret"}, max_calls=300)
    assert ("open", {"token": None, "label": "Hunter2Secret"}) in tank.log
    assert "Hunter2Secret" not in repr(report)
    assert "label: =params.label" in report.findings[0].suite
