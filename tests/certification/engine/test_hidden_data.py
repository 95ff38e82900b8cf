"""Faults in data that only a guard, a limit or a detour brings to light."""

import pytest

from tests.certification.engine.toys import Tank, Toy, require
from tests.support.auditions import musts


class Locker(Toy):
    """Neither its code nor its count of wrong tries is ever shown."""

    OPERATIONS = {
        "rent": "token:text? code:text -> token:text",
        "enter": "token:text code:text ->",
        "shut": "token:text ->",
        "recode": "token:text code:text ->",
        "knock": "token:text ->",
    }
    FAULTS = ("Wrong", "Barred")
    FILES = {
        "locker.yaml": """
protocol: Locker
initial: none
variables: {token: null, secret: null, tries: 0, recoded: false}
inputs: {token: =token}
transitions:
  - {from: none, to: shut, call: rent, set: {token: result.token, secret: input.code}}
  - {from: shut, to: open, call: enter, pre: code = secret, set: {tries: 0}}
  - from: shut
    call: enter
    pre: code <> secret and tries < 2
    fault: Wrong
    set: {tries: tries + 1}
  - {from: shut, to: barred, call: enter, pre: code <> secret and tries >= 2, fault: Barred}
  - {from: open, to: shut, call: shut}
  - {from: open, call: recode, pre: not recoded, set: {secret: input.code, recoded: true}}
  - {from: shut, call: knock}
"""
    }

    def __init__(self, fault=None):
        super().__init__()
        self.fault = fault

    def rent(self, locker, code):
        require(not locker["state"])
        return self.opened(state="shut", secret=code)

    def enter(self, locker, code):
        require(locker["state"] == "shut")
        is_near = self.fault == "ignores case" and code.lower() == locker["secret"].lower()
        if code == locker["secret"] or is_near:
            locker.update(state="open", tries=0)
            return
        locker["tries"] += 1
        require(locker["tries"] > 2, "Wrong")
        locker["state"] = "barred"
        require(False, "Barred")

    def shut(self, locker):
        require(locker["state"] == "open")
        locker["state"] = "shut"
        locker["recoded"] &= self.fault != "shutting allows another code"

    def recode(self, locker, code):
        if self.fault == "a refused code is kept" and locker["state"] == "shut":
            locker["secret"] = code
        require(locker["state"] == "open" and not locker["recoded"])
        locker.update(secret=code, recoded=True)

    def knock(self, locker):
        require(locker["state"] == "shut")
        locker["tries"] *= self.fault != "knocking clears the tries"


def test_the_correct_locker_passes():
    assert Locker().audition().verdict == "passed"


@pytest.mark.parametrize(
    ("fault", "story"),
    [
        ("ignores case", "rent enter"),
        ("a refused code is kept", "rent recode enter"),
        ("knocking clears the tries", "rent enter knock enter enter"),
        ("shutting allows another code", "rent enter recode shut enter recode"),
    ],
)
def test_a_fault_that_no_answer_shows_is_found_through_a_guard(fault, story):
    finding = musts(Locker(fault).audition())[0]
    assert sorted(step.operation for step in finding.steps) == sorted(story.split())


def test_a_call_that_goes_wrong_only_while_a_variable_is_at_its_limit_is_found():
    class Brimming(Tank):
        def drain(self, tank, litres):
            is_full = tank["level"] == 30
            return super().drain(tank, litres) | ({"level": 30} if is_full else {})

    finding = musts(Brimming().audition())[0]
    assert finding.steps[-1].outcome.startswith("ok, but result.level is 30")
