"""Cases share a service's one state unless a token or a cookie keeps them apart."""

from tests.certification.engine.toys import Toy, require
from tests.support.auditions import musts
from tests.support.servers import Drop

PROTOCOL = """
protocol: Door
initial: shut
variables: {visits: 0}
transitions:
  - {from: shut, to: open, call: push}
  - {from: open, call: enter, post: result.visits = visits + 1, set: {visits: visits + 1}}
"""
PULL = "  - {from: open, to: shut, call: pull}\n"


class Door(Toy):
    """One state for all callers, and a count that nothing resets."""

    OPERATIONS = {"push": "->", "enter": "-> visits:int", "pull": "->"}
    FILES = {"door.yaml": PROTOCOL + PULL}

    def push(self, door):
        require(not door["open"])
        door["open"] = True

    def enter(self, door):
        require(door["open"])
        door["visits"] += 1
        return {"visits": door["visits"]}

    def pull(self, door):
        require(door["open"])
        door["open"] = False


class OneWay(Door):
    OPERATIONS = {"push": "->", "enter": "-> visits:int"}
    FILES = {"door.yaml": PROTOCOL}


def test_cases_return_by_a_legal_path_and_leave_the_service_in_its_initial_state():
    door = Door()
    assert door.audition().verdict == "passed"
    assert not door.memories[None]["open"]


def test_a_fault_is_found_where_cases_take_turns():
    class Ajar(Door):
        def pull(self, door):
            door["open"] = False

    assert musts(Ajar().audition())[0].message.startswith("pull was accepted in state 'shut'")


def test_with_no_way_back_the_rest_is_inconclusive():
    report = OneWay().audition()
    assert report.verdict == "inconclusive"
    assert "nothing returns the service to its initial state" in report.summary


def test_a_setup_returns_the_service_before_each_case():
    class Resettable(OneWay):
        OPERATIONS = OneWay.OPERATIONS | {"reset": "->"}
        FILES = {"door.yaml": PROTOCOL + "setup: [{call: reset}]"}

        def reset(self, door):
            door.clear()

    report = Resettable().audition()
    assert (report.verdict, report.findings) == ("passed", [])


def test_a_cookie_that_separates_conversations_needs_no_way_back():
    class Private(OneWay):
        def memory(self, call, fields):
            cookie = call.headers["Cookie"] or f"id={next(self.tokens)}"
            self.headers["Set-Cookie"] = cookie
            return self.memories[cookie]

    assert Private().audition().verdict == "passed"


def test_a_load_balancers_cookie_is_not_taken_to_separate_anything():
    class Balanced(Door):
        def memory(self, call, fields):
            self.headers["Set-Cookie"] = f"route={next(self.tokens)}"
            return self.memories[None]

    assert Balanced().audition().verdict == "passed"


def test_a_service_that_an_earlier_run_left_halfway_is_not_accused():
    door = Door()
    door.memories[None]["open"] = True
    report = door.audition()
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert "seems not to be in the protocol's initial state" in report.summary


def test_a_first_value_that_is_refused_does_not_end_the_run():
    class Fussy(Door):
        OPERATIONS = Door.OPERATIONS | {"push": "force:small ->"}

        def push(self, door, force):
            require(force > 1)
            super().push(door)

    [finding] = musts(Fussy().audition())
    assert finding.steps[-1].call == "push(force=1)"


def test_a_missed_deadline_is_confirmed_where_cases_take_turns():
    class Propped(Door):
        FILES = {"door.yaml": PROTOCOL + PULL + "  - {from: open, to: shut, after: 0.4}"}

    assert musts(Propped().audition(max_calls=80))[0].check == "deadline"


def test_a_drop_that_recurs_fails_though_the_conversation_cannot_be_replayed():
    class Slamming(Door):
        def pull(self, door):
            if not door["open"]:
                raise Drop
            super().pull(door)

    assert [each.check for each in musts(Slamming().audition())] == ["drop"]
