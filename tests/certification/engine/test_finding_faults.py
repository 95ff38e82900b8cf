"""Each kind of fault is found, and told in the fewest calls."""

from itertools import count

import pytest

from portal.demo.examples.catalogue import EXAMPLES
from tests.certification.engine.toys import Raw, Refuse, Tank, calls_of, fault, require, status_of
from tests.support.auditions import musts, report_of


def test_a_correct_service_passes_with_everything_covered():
    report = Tank().audition()
    assert (report.verdict, report.findings, report.doubts) == ("passed", [], [])
    uncovered = {(each.name, each.status) for each in report.coverage if each.status != "covered"}
    assert uncovered == {("seal in ready: level just over 30", "infeasible")}
    assert (
        status_of(report, "boundary", "fill in ready: level + input.litres just over 30")
        == "covered"
    )
    assert status_of(report, "requirement", "T-3") == "covered"


@pytest.mark.parametrize("slug", EXAMPLES)
def test_each_example_gets_the_verdict_that_it_deserves(examples, slug):
    example = EXAMPLES[slug]
    files = {each.name: each.read_bytes() for each in example.specification.iterdir()}
    report = report_of(files, examples.endpoint(slug), max_calls=900)
    assert report.verdict == ("failed" if example.fault else "passed"), report.summary


def test_an_illegal_call_that_is_accepted_is_told_as_a_story():
    class Leaky(Tank):
        def gauge(self, tank):
            return {"level": tank["level"], "label": tank["label"] or "none"}

    [finding] = musts(Leaky().audition())
    assert finding.message == (
        "gauge was accepted in state 'none'; the protocol allows it only in 'ready' or 'sealed'."
    )
    assert [step.outcome for step in finding.steps] == ["ok, expected a fault"]


def test_a_guard_that_is_off_by_one_is_found_at_the_end_of_a_chain():
    class Roomy(Tank):
        capacity = 31

    [finding] = musts(Roomy().audition())
    assert (finding.check, finding.requirement) == ("fault", "T-2")
    assert sum(step.inputs.get("litres", 0) for step in finding.steps) == 31


def test_a_refused_batch_that_is_half_carried_out_is_blamed():
    class Dripping(Tank):
        def drain(self, tank, litres):
            for each in litres:
                answer = super().drain(tank, [each])
            return answer

    finding = musts(Dripping().audition())[0]
    assert "It follows a refused drain, which must change nothing." in finding.message
    assert [step.operation for step in finding.steps[:3]] == ["open", "fill", "drain"]
    assert len(finding.steps) == 4


def test_a_fault_on_the_third_time_is_shrunk_to_three_plain_calls():
    class Tired(Tank):
        def fill(self, tank, litres):
            answer = super().fill(tank, litres)
            tank["fills"] += 1
            return {"level": 0} if tank["fills"] == 3 else answer

    [finding] = musts(Tired().audition())
    assert calls_of(finding) == ['open(label="a")', *["fill(litres=1)"] * 3]
    assert finding.steps[-1].outcome == "ok, but result.level is 0, expected 3"


def test_text_that_does_not_come_back_unchanged_is_found():
    class Lossy(Tank):
        def open(self, tank, label):
            return super().open(tank, label.encode("ascii", "replace").decode())

    [finding] = musts(Lossy().audition())
    assert "result.label is" in finding.message
    assert not finding.steps[0].inputs["label"].isascii()


def test_a_service_that_is_only_sometimes_wrong_fails_and_is_reported_with_counts():
    class Fickle(Tank):
        gauges = count(1)

        def gauge(self, tank):
            answer = super().gauge(tank)
            return answer | {"level": -1} if next(self.gauges) == 7 else answer

    report = Fickle().audition()
    assert report.verdict == "failed"
    assert report.findings[0].message.endswith("It happens only sometimes: in 0 of 5 replays.")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, "text/html", "<html><body>Oops</body></html>"), "HTML"),
        ((500, "text/xml", fault(text="Traceback (most recent call last):")), "stack trace"),
    ],
)
def test_an_ungraceful_answer_to_an_invalid_message_fails(answer, cause):
    class Brittle(Tank):
        def on_invalid(self):
            raise Raw(*answer)

    found = musts(Brittle().audition())
    assert {each.check for each in found} == {"graceful"}
    assert cause in found[0].message


def test_an_accepted_invalid_message_is_only_advice():
    class Lenient(Tank):
        def read(self, body):
            try:
                return super().read(body)
            except Refuse:
                require(b"open" in body)
                return "open", {"label": "a"}

    report = Lenient().audition()
    assert report.verdict == "passed"
    assert {(each.check, each.level) for each in report.findings} == {("invalid", "should")}


def test_a_broken_should_transition_is_advice_and_the_way_through_it_stays_open():
    class Vague(Tank):
        FILES = {"tank.yaml": Tank.FILES["tank.yaml"].replace("requirement: T-1", "level: should")}

        def fill(self, tank, litres):
            return super().fill(tank, litres) | {"level": 0}

    report = Vague().audition()
    assert report.verdict == "passed"
    assert [(each.check, each.level) for each in report.findings] == [("post", "should")]
