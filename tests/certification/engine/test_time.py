"""Deadlines, clocks and response times, on both sides."""

import time

import pytest

from tests.certification.engine.toys import Toy, require
from tests.support.auditions import musts

START = """
protocol: Offer
initial: none
variables: {token: null}
inputs: {token: =token}
clocks: [age]
transitions:
  - {from: none, to: offered, call: ask, set: {token: result.token}, reset: [age]}
  - {from: offered, call: peek, within: 0.3}
"""
DEADLINE = """
  - {from: offered, to: taken, call: take}
  - {from: offered, to: lapsed, after: 1, requirement: TIME-1}
  - {from: lapsed, call: take, fault: TooLate}
"""
CLOCK = """
  - {from: offered, to: taken, call: take, pre: age < 1}
  - {from: offered, call: take, pre: age >= 1, fault: TooLate}
"""


class Offer(Toy):
    OPERATIONS = {
        "ask": "token:text? -> token:text",
        "peek": "token:text ->",
        "take": "token:text ->",
    }
    FAULTS = ("TooLate",)

    def __init__(self, rest, lasts=1.0, peeking_extends=False):
        super().__init__()
        self.FILES = {"offer.yaml": START + rest}
        self.has_deadline, self.lasts, self.extends = rest is DEADLINE, lasts, peeking_extends

    def is_late(self, offer):
        return time.monotonic() - offer["since"] >= self.lasts

    def ask(self, offer):
        require(not offer["state"])
        return self.opened(state="offered", since=time.monotonic())

    def peek(self, offer):
        require(offer["state"] == "offered" and not (self.has_deadline and self.is_late(offer)))
        if self.extends:
            offer["since"] = time.monotonic()

    def take(self, offer):
        require(offer["state"] == "offered")
        require(not self.is_late(offer), "TooLate")
        offer["state"] = "taken"


def waited_for_the_first_finding(offer):
    return sum(step.waited for step in musts(offer.audition(max_calls=250))[0].steps)


@pytest.mark.parametrize("rest", [DEADLINE, CLOCK], ids=["after", "clock"])
class TestBothWaysOfSayingADeadline:
    @pytest.mark.parametrize("lasts", [0.95, 1.05])
    def test_a_service_within_the_margin_passes(self, rest, lasts):
        report = Offer(rest, lasts).audition(max_calls=250)
        assert (report.verdict, report.findings) == ("passed", [])

    def test_a_deadline_that_comes_early_fails(self, rest):
        assert waited_for_the_first_finding(Offer(rest, lasts=0.4)) > 0.4


def test_a_missed_deadline_is_one_finding_with_the_deadlines_requirement():
    [finding] = musts(Offer(DEADLINE, lasts=9).audition(max_calls=250))
    assert (finding.check, finding.requirement) == ("deadline", "TIME-1")


class Slow(Offer):
    def __init__(self, times):
        super().__init__("  - {from: offered, to: taken, call: take}", lasts=1e9)
        self.times = times

    def handle(self, call):
        answer = super().handle(call)
        if b"peek" in call.body and answer[0] == 200 and self.times > 0:
            self.times -= 1
            time.sleep(0.4)
        return answer


def test_an_answer_that_is_always_too_slow_fails():
    [finding] = musts(Slow(times=1000).audition(max_calls=60))
    assert finding.check == "slow"


def test_an_answer_that_was_slow_once_fails_nothing():
    assert musts(Slow(times=1).audition(max_calls=200)) == []
