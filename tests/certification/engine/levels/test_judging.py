"""The pure functions that judge times, windows and series of checks."""

import json
from dataclasses import asdict
from math import comb

import pytest

from benchmarks.false_alerts import Simulation
from certification.engine.levels.breaches import breaches, suspected
from certification.engine.levels.judging import chance_of, judge
from certification.engine.levels.usage import Usage, judge_window, rolled_up
from registry.descriptions.formats.agreements.model import DAY, Objective

AIMS = [{}, {"percentile": 95}, {"metric": "throughput"}]


@pytest.mark.parametrize("aim", AIMS)
def test_ten_thousand_checks_of_a_steady_service_raise_at_most_one_alert(aim):
    assert Simulation(1, **aim).run(10_000).alerts <= 1


@pytest.mark.parametrize("aim", AIMS)
def test_a_doubling_is_caught_within_three_checks_whatever_the_baseline_drew(aim):
    assert [s for s in range(300) if not Simulation(s, **aim).run(3).catches_a_doubling()] == []


@pytest.mark.parametrize(
    ("percentile", "seconds", "status"),
    [
        (None, [0.5] * 18 + [9] * 2, "met"),
        (None, [1.1] * 5, "near"),
        (None, [1.1] * 20, "breached"),
        (95, [0.5] * 17 + [2] * 3, "near"),
        (95, [0.5] * 10 + [2] * 10, "breached"),
        (100, [0.5] * 19 + [2], "breached"),
        (95, [], "unknown"),
    ],
)
def test_times_past_the_limit_are_a_breach_only_beyond_chance(percentile, seconds, status):
    objective = Objective(name="o", metric="response_time", limit=1, percentile=percentile)
    assert judge(objective, seconds).status == status


def test_the_chance_of_misses_is_the_binomial_tail():
    exact = sum(comb(20, k) * 0.05**k * 0.95 ** (20 - k) for k in range(4, 21))
    assert chance_of(4, 20, 0.05) == pytest.approx(exact)


@pytest.mark.parametrize(
    ("signs", "standing"),
    [
        ("bggb", "...."),
        ("bbb", ".++"),
        ("bgb", "..+"),
        ("bbgbgg", ".++++."),
        ("b??b??gg", "...++++."),
    ],
)
def test_a_breach_takes_two_checks_to_confirm_and_two_to_resolve(signs, standing):
    series, now, told = [], set(), ""
    for sign in signs:
        series.append({"outage": {"b": "bad", "g": "good", "?": "unknown"}[sign]})
        now = breaches(series, now)
        told += "+" if now == {"outage"} else "."
    assert told == standing


def test_a_first_bad_check_is_only_a_suspicion():
    assert suspected([{"behaviour": "bad", "outage": "good"}]) == {"behaviour"}


@pytest.mark.parametrize(
    ("keys", "usage", "status"),
    [
        ({"metric": "availability", "limit": 0.99}, Usage(checks=1_000, outages=10), "met"),
        ({"metric": "availability", "limit": 0.99}, Usage(checks=3, outages=1), "near"),
        ({"metric": "availability", "limit": 0.99}, Usage(checks=1_000, outages=30), "breached"),
        ({"metric": "availability", "limit": 0.99}, Usage(), "unknown"),
        ({"metric": "error_rate", "limit": 0.01}, Usage(calls=500, errors=25), "breached"),
    ],
)
def test_a_window_is_judged_by_its_usage(keys, usage, status):
    assert judge_window(Objective(name="o", window=DAY, **keys), usage).status == status


def test_usage_rolls_up_through_json_and_keeps_its_percentiles():
    parts = [Usage(checks=1) for _ in range(1_000)]
    for number, part in enumerate(parts, 1):
        part.time("quote", number / 1_000)
    whole = rolled_up(Usage(**json.loads(json.dumps(asdict(each)))) for each in parts)
    assert (whole.checks, whole.latency()) == (1_000, pytest.approx(0.5005))
    assert 0.9 / 1.05 <= whole.latency(90, "quote") <= 0.9
    assert len(whole.buckets["quote"]) < 150
    slow = Objective(name="o", metric="response_time", limit=0.7, percentile=90, window=DAY)
    assert judge_window(slow, whole).status == "breached"
