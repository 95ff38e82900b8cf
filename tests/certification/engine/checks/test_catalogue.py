import pytest

from certification.engine.checks.base import AnswerCheck
from certification.engine.checks.catalogue import CHECKS
from certification.engine.judging.charge import Charge
from tests.certification.engine.toys import Tank

SUITE = "suite: Smoke\ncases: [{case: opening, steps: [{call: open, inputs: {label: x}}]}]"


@pytest.fixture
def register():
    def uncached(level):
        def charges(turn, answer):
            if turn.response.header("Cache-Control") != "no-store":
                yield Charge("caching", "The answer may be cached.", level=level)

        CHECKS.append(AnswerCheck("caching", charges, needs_every_answer=True))

    before = CHECKS.copy()
    yield uncached
    CHECKS[:] = before


def audition():
    tank = Tank()
    return tank.audition(tank.files() | {"smoke.yaml": SUITE}, strategies=("suite",))


@pytest.mark.parametrize(("level", "outcome"), [("must", "failed"), ("should", "passed")])
def test_a_check_judges_each_answer_once_it_is_registered(register, level, outcome):
    assert audition().findings == []
    register(level)
    report = audition()
    (finding,) = report.findings
    assert (finding.check, finding.level, finding.operation) == ("caching", level, "open")
    assert (report.verdict, report.cases[0].strong) == (outcome, outcome)
    assert "curl" in finding.curl
