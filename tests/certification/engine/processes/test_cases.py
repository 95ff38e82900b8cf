from dataclasses import replace

import pytest

from certification.engine.processes.cases.files import misfits, read_cases, write_cases
from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import (
    Happened,
    injection_report,
    played,
    report_of,
    run_cases,
)
from certification.engine.processes.cases.model import Rules
from certification.engine.processes.cases.touching import touched
from certification.engine.processes.isolation import StandIn, isolate, stand_ins_of
from certification.engine.processes.partners import Partner, Partners
from registry.descriptions.problems import SpecificationError
from tests.certification.engine.processes.making import (
    GET,
    loan,
    process_of,
    said,
    say,
    when,
)

TREASURY = """
protocol: Treasury
initial: idle
transitions:
  - {from: idle, to: held, call: reserve, pre: PRE}
  - {from: held, to: idle, call: release}
"""


@pytest.fixture(scope="module")
def generator():
    return Generator(loan())


@pytest.fixture(scope="module")
def stored(generator):
    cases = generator.for_paths() + generator.for_boundaries()
    return read_cases("cases.yaml", write_cases("Loan", cases).encode())


def failed(report):
    return [each for each in report["cases"] if each["status"] == "failed"]


def findings(report):
    return {(each["check"], each["activity"]) for each in report["findings"]}


def test_stored_cases_pass_on_their_own_version_and_cover_it(stored):
    report = report_of(Partners(loan()), stored)
    assert report["verdict"] == "passed"
    assert all(report["coverage"]["branches"].values())
    assert [each for case in stored for each in misfits(case, loan())] == []


@pytest.mark.parametrize("new", ["&lt; 10000.01", "&lt;= 10000", "&lt; 9999.99", "&lt; 5000"])
def test_the_least_change_to_a_threshold_is_caught(stored, new):
    report = report_of(Partners(loan(("&lt; 10000", new))), stored)
    assert failed(report)[0]["differences"][0]["what"] == "the way at IsSmall"


def test_a_renamed_decision_is_no_difference_but_a_changed_answer_is(stored):
    assert report_of(Partners(loan(("IsSmall", "IsModest"))), stored)["verdict"] == "passed"
    report = report_of(Partners(loan(("true()", "false()"))), stored)
    difference = {"what": "reply customer.apply, body", "expected": "'true'", "found": "'false'"}
    assert failed(report)[0]["differences"] == [difference]


def test_a_change_touches_only_the_cases_that_pass_it(stored):
    later = loan(("true()", "false()"))
    expected = [each.name for each in stored if "IsSafe:then" in each.expected.path]
    assert [each.name for each in touched(stored, loan(), later)] == expected
    (case,) = Generator(later).for_changes(loan())
    assert "IsSafe:then" in case.expected.path


def test_rules_say_where_a_case_applies_and_nothing_passes_on_no_case(stored):
    rules = [Rules(versions=["1"]), Rules(except_versions=["2"]), Rules(needs=["Gone"])]
    cases = [replace(stored[0], rules=each) for each in rules]
    assert report_of(Partners(loan()), cases, "2")["verdict"] == "inconclusive"
    statuses = [each["status"] for each in report_of(Partners(loan()), cases, "1")["cases"]]
    assert statuses == ["passed", "passed", "skipped"]


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ("{sned: a.b}", "c.yaml:4: a step has no key 'sned'. Did you mean 'send'?"),
        ("{wait: soon}", "c.yaml:4: 'wait' is a number from 0 up, not 'soon'."),
        ("{answer: a.b, inject: delay}", "c.yaml:4: a step needs 'seconds'."),
        ("{send: a.b, fault: X}", "c.yaml:4: only an answer takes 'fault'."),
    ],
)
def test_a_slip_in_a_case_is_named_with_its_line(step, complaint):
    with pytest.raises(SpecificationError) as caught:
        read_cases("c.yaml", f"cases:\n- case: a\n  steps:\n  - {step}\n".encode())
    assert str(caught.value) == complaint


def test_a_failure_that_nobody_handles_is_shown_on_its_activity(generator):
    cases = generator.for_injection(["Assess"], ["failure"])
    events = [e for e in run_cases(Partners(loan()), cases) if isinstance(e, Happened)]
    assert [each.activity for each in events if each.kind == "faulted"] == ["Assess"]
    report = injection_report(Partners(loan()), cases)
    assert findings(report) == {("unhandled-fault", "Assess"), ("no-reply", "Apply")}
    assert report["verdict"] == "failed"


def test_a_handler_that_forgets_to_compensate_is_reported():
    catch_all = ('<catch faultName="l:Unknown">', "<catchAll>"), ("</catch>", "</catchAll>")
    undoing = ('<assign name="Refuse">', '<compensate/><assign name="Refuse">')
    for process, expected in (
        (loan(*catch_all), {("uncompensated", "Reservation")}),
        (loan(*catch_all, undoing), set()),
    ):
        cases = Generator(process).for_injection(["Assess"], ["failure", "noise"])
        assert findings(injection_report(Partners(process), cases)) == expected


def test_wrong_data_is_passed_on_and_a_delay_is_passed_on_too(generator):
    report = report_of(
        Partners(loan()), generator.for_injection(["Approve"], ["wrong-data", "delay"])
    )
    assert findings(report) == {("invalid-message", "Tell"), ("long-wait", "Approve")}


def test_a_standard_fault_on_valid_messages_fails_the_process():
    process = process_of(when("$in.o/n > 5", say("$word")))
    report = report_of(Partners(process), Generator(process).for_paths())
    assert [each["behaviour"]["fault"] for each in failed(report)] == ["uninitializedVariable"]


def test_a_vendor_extension_is_named_and_leaves_the_case_inconclusive():
    process = process_of('<extensionActivity><x:audit name="Audit"/></extensionActivity>')
    (case,) = report_of(Partners(process), Generator(process).for_paths())["cases"]
    assert case["status"] == "inconclusive"
    assert "<x:audit>" in case["reasons"][0]


def test_calls_are_checked_against_the_partners_protocol(stored):
    def complaints(pre, *replacements):
        process = loan(*replacements, **{"t.yaml": TREASURY.replace("PRE", pre)})
        found = report_of(Partners(process), stored)["findings"]
        return [each["message"].partition(": ")[2] for each in found if each["check"] == "protocol"]

    assert complaints("input.funds > 0") == []
    assert "allows reserve only if input.funds < 500" in complaints("input.funds < 500")[0]
    early = '<invoke partnerLink="treasury" operation="release" inputVariable="release"/><scope '
    assert complaints("true", ("<scope ", early)) == [
        "Treasury allows release in 'held', not in 'idle'"
    ]


def test_a_mock_that_answers_otherwise_is_not_held_against_the_process(generator, stored):
    partners = Partners(loan(), {"assessor": Partner(is_mocked=True)})
    report = report_of(partners, stored + generator.for_partners())
    statuses = {each["case"]: each["status"] for each in report["cases"]}
    assert report["verdict"] == "inconclusive"
    assert statuses["partner assessor.assess"] == "passed"
    assert statuses["partner approver.approve"] == "skipped"


def test_an_isolated_process_gives_the_same_replies_and_calls_nobody(stored):
    for case in (each for each in stored if each.level == "must"):
        text = isolate(loan(), stand_ins_of(case, loan()))
        found = played(case, Partners(loan(**{"loan.bpel": text}))).behaviour
        assert found.outputs == [each for each in case.expected.outputs if each.action == "reply"]


def test_isolation_keeps_links_handlers_and_correlations():
    call = GET.replace(
        "/>",
        '><sources><source linkName="l"/></sources>'
        '<catch faultName="t:Gone" faultVariable="f" faultMessageType="t:excuse">'
        f"{say('$f.why')}</catch></invoke>",
    )
    after = say("$num.n", '<targets><target linkName="l"/></targets>')
    ask = '<receive name="Ask" partnerLink="client" operation="ask" variable="num"/>'
    answer = '<reply partnerLink="client" operation="ask" variable="out"/>'
    process = process_of(
        f'{ask}{answer}<flow><links><link name="l"/></links>{after}{call}</flow>' + say("$in.o/m")
    )
    stand_ins = {
        "Start": StandIn({"o": {"m": 9}}),
        "Ask": StandIn({"n": 4}),
        "Get": StandIn({"why": "<gone>"}, "Gone"),
    }
    assert said(process_of("", p_bpel=isolate(process, stand_ins))) == "<gone>49"


def test_isolation_refuses_values_that_break_the_schema():
    with pytest.raises(SpecificationError, match="The values for Assess break the schema"):
        isolate(loan(), {"Assess": StandIn({"body": "middling"})})
