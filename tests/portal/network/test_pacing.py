"""The rule by which calls are let out, on a clock that the test moves."""

from bisect import bisect_left
from random import Random

import pytest

from portal.network.messages import Response
from portal.network.pacing.backoff import pause_asked
from portal.network.pacing.desk import Desk
from portal.network.pacing.granting import grant
from portal.network.pacing.ledger import LEASE, TURN
from portal.network.pacing.redis_store import RedisStore
from portal.network.pacing.store import MemoryStore
from portal.network.pacing.terms import DAY, Ask, Limit
from tests.support.processes import free_port

NOON = 20_000.5 * DAY


class World:
    def __init__(self):
        self.now = NOON
        self.store = MemoryStore(lambda: self.now)

    def ask(self, owner, *limits, **asked):
        ask = Ask(**{"calls": 1, "seats": 1, "reserve": 1} | asked)
        keys = [each.key for each in limits]
        return self.store.update(keys, lambda books, now: grant(limits, books, owner, ask, now))[0]

    def press(self, callers, seconds, lateness=0.0):
        """Each asks again as soon as it may, and at each waking is up to so late."""
        due, calls = dict.fromkeys(callers, self.now), {name: [] for name in callers}
        end, random, told = self.now + seconds, Random(1), {name: {} for name in callers}
        while (moment := min(due.values())) < end:
            name, self.now = min(due, key=due.get), moment
            given = self.ask(name, *callers[name], calls=8, **told[name])
            woken = max(given.start or given.ask_at, moment) + lateness * random.random() ** 4
            slots = [max(given.start + n * given.spacing, woken) for n in range(given.count)]
            calls[name] += (left := [each for each in slots if each <= given.end])
            told[name] = {"taken": len(left), "left_at": max(left, default=0)}
            due[name] = max(slots, default=woken) + 0.001
        return calls


@pytest.fixture
def world():
    return World()


def busiest_second(*streams):
    times = sorted(moment for each in streams for moment in each)
    return max(bisect_left(times, each + 1) - index for index, each in enumerate(times))


@pytest.mark.parametrize("rate", [1, 3, 20, 150, 1000])
def test_callers_share_a_rate_evenly_and_use_it(world, rate):
    limit, seconds = Limit("host", "the", rate), 20 if rate < 20 else 3
    calls = world.press(dict.fromkeys("abcd", (limit,)), seconds).values()
    assert busiest_second(*calls) <= rate
    assert min(map(len, calls)) >= 0.9 * rate * seconds / 4


@pytest.mark.parametrize("rate", [10, 20, 100])
def test_callers_that_wake_late_still_use_a_rate(world, rate):
    callers = dict.fromkeys("abcdefgh", (Limit("host", "the", rate),))
    calls = world.press(callers, 15, lateness=0.25).values()
    assert busiest_second(*calls) <= rate
    assert sum(map(len, calls)) >= 0.9 * rate * 15


@pytest.mark.parametrize("rate", [1, 3, 20, 150])
def test_no_lateness_lets_a_second_hold_too_many(world, rate):
    callers = dict.fromkeys(map(str, range(30)), (Limit("host", "the", rate),))
    assert 0 < busiest_second(*world.press(callers, 10, lateness=1).values()) <= rate


def test_a_call_counts_from_when_it_really_left(world):
    limit = Limit("host", "the", 1)
    world.ask("a", limit)
    world.now += 5
    world.ask("b", limit, calls=0)
    world.ask("a", limit, calls=0, taken=1, left_at=world.now)
    assert not world.ask("b", limit).count


def test_a_case_that_has_begun_goes_before_those_who_wait_and_they_keep_their_order(world):
    limit = Limit("host", "the", 2)
    for name in "abc":
        world.ask(name, limit)
    world.ask("a", limit, taken=1, left_at=NOON, is_urgent=True)
    served = []
    for _ in range(3):
        world.now += limit.spacing
        for name in [each for each in "cba" if each not in served]:
            if world.ask(name, limit).count:
                world.ask(name, limit, calls=0, taken=1, left_at=world.now)
                served.append(name)
    assert served == ["a", "b", "c"]


def test_a_case_that_has_begun_keeps_its_seat_but_takes_nobody_elses(world):
    limit = Limit("host", "the", in_flight=1)
    world.ask("a", limit)
    world.now += TURN + 0.1
    assert [world.ask(name, limit, is_urgent=True).seats for name in "bab"] == [0, 1, 0]
    assert [world.ask(name, limit).seats for name in "ab"] == [0, 1]


def test_a_slow_host_does_not_hold_up_its_users_other_runs(world):
    user, slow = Limit("user", "the", 40), Limit("slow", "the", 2)
    calls = world.press({"a": (user, slow), "b": (user,)}, 20)
    assert busiest_second(calls["a"]) == 2
    assert busiest_second(*calls.values()) <= 40
    assert sum(map(len, calls.values())) >= 0.9 * 40 * 20


def test_seats_are_shared_out_and_never_exceeded(world):
    limit = Limit("host", "the", in_flight=4)
    assert world.ask("a", limit, seats=8).seats == 4
    assert world.ask("b", limit, seats=8).seats == 0
    assert world.ask("a", limit, seats=8, flying=3).seats == 2
    assert world.ask("b", limit, seats=8).seats == 1


def test_a_single_seat_goes_round_but_not_in_the_middle_of_a_timed_case(world):
    limit = Limit("host", "the", in_flight=1)
    world.ask("a", limit)
    world.now += TURN + 0.1
    assert "1 call at a time" in world.ask("b", limit).wait.reason
    kept = world.ask("a", limit, deadline=5, keeps=True)
    assert (kept.seats, kept.is_crowded) == (1, True)
    assert (world.ask("a", limit).seats, world.ask("b", limit).seats) == (0, 1)


def test_a_timed_case_has_a_tight_limit_to_itself_but_for_its_guests(world):
    limit = Limit("host", "the", 5)
    assert world.ask("timed", limit, deadline=1, calls=0).seats == 1
    assert world.ask("other", limit).count == 0
    assert world.ask("proxy", limit, is_guest=True).count == 1


def test_a_dead_callers_seat_is_freed_and_its_allowance_counted(world):
    limit = Limit("host", "the", in_flight=1, daily=10)
    world.ask("dead", limit, reserve=6)
    world.now += LEASE + 1
    assert world.ask("b", limit, reserve=4).count
    assert world.ask("b", limit, reserve=5).shortage.cause == "quota"


def test_a_quota_counts_what_is_on_record_and_renews_at_midnight(world):
    limit = Limit("user", "the", daily=10, used=(int(NOON // DAY), 10))
    assert world.ask("a", limit).wait.until == NOON + DAY / 2
    world.now += DAY / 2
    assert world.ask("a", limit).count


def test_a_back_off_withdraws_the_slots_of_others(world):
    limit = Limit("host", "the", 1, backs_off=True)
    world.ask("a", limit)
    pencilled = world.ask("b", limit)
    world.ask("a", limit, calls=0, back_off=7)
    world.now = pencilled.ask_at + 0.5
    assert world.ask("b", limit).wait.until == NOON + 7


def test_desks_on_one_redis_share_a_quota(redis_url):
    limit = Limit("k", "the", 1, daily=5)
    first, second = (Desk(RedisStore(redis_url), [limit]) for _ in range(2))
    assert first.answer(Ask(calls=1, seats=1, reserve=4)).allowance == 4
    assert second.answer(Ask(reserve=2)).shortage.cause == "turn"
    first.answer(Ask(spent=3))
    assert second.answer(Ask(reserve=2)).allowance == 2


def test_nothing_is_granted_while_redis_is_away():
    desk = Desk(RedisStore(f"redis://127.0.0.1:{free_port()}"), [Limit("k", "the")])
    given = desk.answer(Ask(calls=1, seats=1, reserve=1))
    assert (given.count, given.allowance) == (0, 0)
    assert "not answering" in given.wait.reason


@pytest.mark.parametrize(
    ("status", "asked", "seconds"),
    [
        (429, "7", 7),
        (503, "Sat, 02 Jan 2027 12:01:30 GMT", 90),
        (503, "9" * 400, DAY),
        (429, "-1", 0.25),
        (429, "²", 0.25),
        (500, "7", 0),
    ],
)
def test_retry_after_is_seconds_or_a_date_by_the_services_clock(status, asked, seconds):
    head = f"HTTP/1.1 {status}\r\nDate: Sat, 02 Jan 2027 12:00:00 GMT\r\nRetry-After: {asked}\r\n"
    assert pause_asked(Response(status, head=head.encode("latin-1"))) == seconds
