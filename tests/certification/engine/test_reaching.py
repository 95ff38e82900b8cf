"""A correct service earns its pass, however hard its transitions are to reach."""

from tests.certification.engine.toys import Tank, Toy, require, status_of
from tests.support.auditions import musts


class Stamps(Toy):
    OPERATIONS = {
        "join": "token:text? -> token:text",
        "stamp": "token:text -> worth:int",
        "claim": "token:text ->",
    }
    needed = 40
    worth = 2

    def protocol(self, stamp="post: result.worth = 2, ", more=""):
        return {
            "toy.wsdl": self.wsdl(),
            "p.yaml": f"""
protocol: Stamps
initial: none
variables: {{token: null, points: 0}}
inputs: {{token: =token}}
transitions:
  - {{from: none, to: member, call: join, set: {{token: result.token}}}}
  - {{from: member, call: stamp, {stamp}set: {{points: points + result.worth}}}}
  - {{from: member, to: done, call: claim, pre: points >= {self.needed}}}
  {more}
""",
        }

    def join(self, card):
        require(not card["state"])
        return self.opened(state="member")

    def stamp(self, card):
        require(card["state"] == "member")
        card["points"] += self.worth
        return {"worth": self.worth}

    def claim(self, card):
        require(card["state"] == "member" and card["points"] >= self.needed)
        card["state"] = "done"


def test_a_guard_twenty_calls_away_is_reached():
    report = Stamps().audition(Stamps().protocol(), max_calls=None)
    assert report.verdict == "passed"


def test_a_guard_on_values_that_only_the_service_chooses_is_reached():
    stamps = Stamps()
    stamps.needed = 12
    assert stamps.audition(stamps.protocol(stamp="")).verdict == "passed"


def test_a_transition_that_an_invariant_rules_out_is_infeasible_and_costs_no_pass():
    stamps = Stamps()
    stamps.needed = 4
    files = stamps.protocol(more="- {from: member, to: debt, call: claim, pre: points < 0}")
    report = stamps.audition(files)
    assert report.verdict == "passed"
    assert status_of(report, "transition", "member → debt: claim [points < 0]") == "infeasible"
    assert status_of(report, "state", "debt") == "infeasible"
    assert status_of(report, "illegal call", "stamp in debt") == "infeasible"


def test_a_feasible_transition_that_the_service_never_takes_is_inconclusive():
    stamps = Stamps()
    stamps.needed = 4
    report = stamps.audition(stamps.protocol(more="- {from: member, call: stamp, fault: any}"))
    assert report.verdict == "inconclusive"
    assert report.summary.startswith("The transition member → member: stamp / fault any was not")


class Labelled(Tank):
    """A second protocol, with no token of its own, on two further operations."""

    OPERATIONS = Tank.OPERATIONS | {"lock": "token:text ->", "unlock": "token:text ->"}
    FILES = Tank.FILES | {
        "lock.yaml": """
protocol: Lock
initial: free
transitions:
  - {from: free, to: locked, call: lock}
  - {from: locked, to: free, call: unlock}
"""
    }

    def lock(self, tank):
        require(not tank["locked"])
        tank["locked"] = True

    def unlock(self, tank):
        require(tank["locked"])
        tank["locked"] = False


def test_each_of_several_protocols_is_covered_and_has_its_say():
    class Stuck(Labelled):
        def unlock(self, tank):
            tank["locked"] = False

    assert Labelled().audition().verdict == "passed"
    [finding] = musts(Stuck().audition())
    assert finding.message.startswith("unlock was accepted in state 'free'")


def test_a_call_is_right_when_it_follows_any_protocol_that_names_it():
    class Open(Tank):
        FILES = Tank.FILES | {
            "any.yaml": """
protocol: Anyone
initial: always
transitions: [{from: always, call: gauge}]
"""
        }

        def gauge(self, tank):
            return {"level": tank["level"], "label": tank["label"] or "none"}

    assert Open().audition().verdict == "passed"


def test_an_operation_that_no_transition_names_must_change_nothing():
    class Pinged(Tank):
        OPERATIONS = Tank.OPERATIONS | {"ping": "token:text ->"}
        spill = 0

        def ping(self, tank):
            require(tank["state"])
            tank["level"] += self.spill

    assert Pinged().audition().verdict == "passed"
    spilling = Pinged()
    spilling.spill = 1
    assert "ping" in [step.operation for step in musts(spilling.audition())[0].steps]
