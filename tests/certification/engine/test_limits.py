"""A limit delays a run, and never changes its verdict."""

import re
import zlib
from collections import Counter
from itertools import count
from time import time

import pytest

from certification.engine.events import Paused
from certification.engine.options import Options
from certification.engine.run import sitting
from portal.network.pacing import pacer
from portal.network.pacing.desk import Desk
from portal.network.pacing.store import MemoryStore
from portal.network.pacing.terms import DAY, Limit
from portal.network.policy import LOOPBACK
from tests.certification.engine.test_taking_turns import Door
from tests.certification.engine.test_time import DEADLINE, Offer
from tests.certification.engine.toys import Tank
from tests.support.auditions import musts
from tests.support.servers import serve

OUR_MODULES = re.compile(rb"(?:certification|registry|portal)\.[a-z_.]+")  # they may move
TAKE_AT_ONCE = """
suite: Haste
cases:
  - case: an offer can be taken after a look
    steps:
      - {call: ask, set: {token: result.token}}
      - {call: peek, inputs: {token: =token}}
      - {call: peek, inputs: {token: =token}}
      - {call: take, inputs: {token: =token}}
"""


@pytest.fixture
def over_days(monkeypatch):
    """Gives a run's report, and the calls that the service heard at each sitting."""

    def run(toy, limit, files=None, **options):
        heard, checkpoint, days = [], b"", []
        noon = DAY / 2 - time() % DAY
        store = MemoryStore(lambda: time() + noon + len(days) * DAY)
        with serve(lambda call: heard.append(call) or toy.handle(call)) as url:
            options = Options(endpoint=url, policy=LOOPBACK, side_effects=True, **options)
            while len(days) < 100:
                governing = pacer.Pacer(Desk(store, [limit]).answer, "run")
                monkeypatch.setattr(pacer, "_of_process", [governing])
                *_, last = sitting(toy.specification(files), options, checkpoint)
                days.append(heard[sum(map(len, days)) :])
                if not isinstance(last, Paused):
                    return last.report, days
                checkpoint = last.checkpoint
                assert not OUR_MODULES.findall(zlib.decompress(checkpoint)), "Add these to KINDS."
        pytest.fail("The run never ended.")

    return run


def quota(calls):
    return Limit("key", "the", daily=calls, backs_off=True)


def test_a_run_larger_than_the_quota_passes_over_several_days(over_days):
    report, days = over_days(Tank(), quota(100), max_calls=300)
    assert report.verdict == "passed"
    assert max(map(len, days)) <= 100
    assert sum(map(len, days)) == report.calls > 250


def test_a_fault_that_was_found_before_a_pause_is_told_as_without_one(over_days):
    tanks = Tank(), Tank()
    tanks[0].capacity = tanks[1].capacity = 31
    unlimited = tanks[1].audition(max_calls=400)
    report, days = over_days(tanks[0], quota(120), max_calls=400)
    assert len(days) > 2
    assert [each.key for each in musts(report)] == [each.key for each in musts(unlimited)]
    assert "suite:" in musts(report)[0].suite


def test_no_case_of_a_suite_is_played_twice_or_broken_off(over_days):
    opening = "{call: open, inputs: {label: %s}, set: {t: result.token}}"
    steps = f"[{opening}, {{call: gauge, inputs: {{token: =t}}}}]"
    cases = "".join(f"\n  - {{case: c{n}, steps: {steps % f'n{n}'}}}" for n in range(7))
    tank = Tank()
    files = tank.files() | {"own.yaml": f"suite: Many\ncases:{cases}"}
    report, days = over_days(tank, quota(5), files, strategies=("suite",), repeat=2)
    labels = Counter(fields["label"] for name, fields in tank.log if name == "open")
    assert (report.verdict, set(labels.values()), len(labels)) == ("passed", {2}, 7)
    assert [len(each) for each in days] == [4] * 7


def test_a_step_that_failed_before_a_pause_is_told_after_it(over_days):
    step = "{call: open, inputs: {label: x}, expect: \"result.token = 'never'\"}"
    cases = "".join(f"\n  - {{case: c{n}, steps: [{step}]}}" for n in range(3))
    files = Tank().files() | {"own.yaml": f"suite: Wrong\ncases:{cases}"}
    report, days = over_days(Tank(), quota(2), files, strategies=("suite",))
    assert (report.verdict, [len(each) for each in days]) == ("failed", [2, 1])
    assert "result.token is 't1000', expected 'never'" in report.summary


def test_a_service_with_one_state_passes_over_several_days(over_days):
    report, days = over_days(Door(), quota(60), max_calls=200)
    assert (report.verdict, report.findings) == ("passed", [])
    assert len(days) > 3


def test_a_case_longer_than_the_quota_is_inconclusive_with_the_reason(over_days):
    offer = Offer(DEADLINE)
    files = offer.files() | {"own.yaml": TAKE_AT_ONCE}
    report, _ = over_days(offer, quota(3), files, strategies=("suite",))
    assert (report.verdict, offer.log) == ("inconclusive", [])
    assert "more calls than the quota of 3 a day" in report.summary


def test_a_long_retry_after_pauses_the_run_which_then_passes(over_days):
    class Overloaded(Tank):
        numbers = count()

        def handle(self, call):
            if next(self.numbers) != 30:
                return super().handle(call)
            return 503, "text/plain", "Later", {"Retry-After": "3600"}

    report, days = over_days(Overloaded(), quota(None), max_calls=200)
    assert (report.verdict, len(days)) == ("passed", 2)


def test_the_command_line_does_not_outwait_a_long_retry_after():
    tank = Tank()
    tank.handle = lambda _: (429, "text/plain", "Later", {"Retry-After": "3600"})
    report = tank.audition()
    assert (report.verdict, report.calls) == ("inconclusive", 1)
    assert "asked for a pause of 3600 s" in report.summary


def test_a_case_that_the_rate_makes_miss_a_deadline_accuses_nobody():
    offer = Offer(DEADLINE)
    files = offer.files() | {"own.yaml": TAKE_AT_ONCE}
    report = offer.audition(files, strategies=("suite",), rate=2, max_calls=4)
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert any("makes it miss a deadline of 1 s" in each.message for each in report.doubts)


def without_protocol(toy, suite):
    return {"toy.wsdl": toy.wsdl(), "own.yaml": suite}


def test_a_suite_with_no_protocol_is_not_failed_by_a_slow_rate():
    offer = Offer(DEADLINE)
    files = without_protocol(offer, TAKE_AT_ONCE)
    report = offer.audition(files, strategies=("suite",), rate=2, max_calls=4)
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert any("the limit on calls held it up for" in each.message for each in report.doubts)


def test_a_rate_no_slower_than_a_network_excuses_no_failure():
    offer = Offer(DEADLINE, 0)
    report = offer.audition(without_protocol(offer, TAKE_AT_ONCE), strategies=("suite",), rate=20)
    assert report.verdict == "failed"


def test_a_rate_that_no_deadline_survives_is_named():
    report = Offer(DEADLINE).audition(rate=1, max_calls=1)
    assert "none can surely come before the protocol's deadline of 1 s" in report.summary


def test_waiting_is_neither_response_time_nor_the_runs_time():
    report = Tank().audition(rate=2, max_calls=5, max_seconds=1.5)
    assert report.calls == 5
    assert sum(each.calls * each.mean_seconds for each in report.timings) < report.seconds / 2


def test_each_call_names_the_tester_and_the_run(over_days):
    _, [calls] = over_days(Tank(), quota(None), max_calls=20)
    marks = {(each.headers["User-Agent"], each.headers["Audition-Run"]) for each in calls}
    assert marks == {("Audition", "run")}
