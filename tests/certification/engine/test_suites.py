"""Native suites against the example library."""

import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml

from certification.engine.options import OptionError
from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.problems import SpecificationError
from tests.support.auditions import report_of
from tests.support.servers import serve

WSDL = (EXAMPLES["library"].specification / "library.wsdl").read_text()
JOIN = {"call": "join", "inputs": {"name": "Ada"}, "set": {"card": "result.card"}}


def borrow(books, **keys):
    return {"call": "borrow", "inputs": {"card": "=card", "books": books}, **keys}


def run(endpoint, steps, case=None, **options):
    suite = {"suite": "Loans", "cases": [{"case": "it", "steps": steps, **(case or {})}]}
    files = {"library.wsdl": WSDL, "loans.yaml": yaml.safe_dump(suite)}
    return report_of(files, endpoint, strategies=("suite",), **options)


def outcome(report):
    return report.verdict, [(each.check, each.level) for each in report.findings]


@pytest.fixture
def library(examples):
    return examples.endpoint("library")


@pytest.mark.parametrize(
    ("last", "check"),
    [
        (borrow(3, fault="LoanLimit"), None),
        (borrow(3, fault="any"), None),
        (borrow(3, may_fault=True), None),
        (borrow(2, expect=["result.loans = before + input.books"]), None),
        (borrow(3, fault="NotAllowed"), "fault"),
        (borrow(1, fault="any"), "fault"),
        (borrow(3), "refused"),
        (borrow(1, expect=["result.loans = before"]), "expectation"),
        (borrow(1, checks=[{"path": "//*:loans", "equals": "${before}"}]), "expectation"),
    ],
)
def test_a_step_is_judged_by_its_fault_and_by_what_earlier_steps_set(library, last, check):
    report = run(library, [JOIN, borrow(3, set={"before": "result.loans"}), last])
    assert outcome(report) == (("failed", [(check, "must")]) if check else ("passed", []))


def test_a_case_of_level_should_gives_advice_and_does_not_fail(library):
    steps = [JOIN, borrow(1, expect=["result.loans = 2"])]
    report = run(library, steps, {"level": "should", "requirement": "LIB-9"})
    assert outcome(report) == ("passed", [("expectation", "should")])
    assert report.findings[0].requirement == "LIB-9"


def test_a_parameter_is_asked_for_and_takes_the_type_of_its_field(library):
    steps = [JOIN, borrow("=params.books", expect=["result.loans = 2"])]
    with pytest.raises(OptionError, match="parameter books"):
        run(library, steps)
    assert run(library, steps, params={"books": "2"}).verdict == "passed"


def test_repeat_plays_every_case_that_many_times(library):
    report = run(library, [JOIN, borrow(3)], repeat=4)
    assert (report.verdict, report.calls) == ("passed", 8)


def test_an_answer_that_is_always_later_than_within_fails(library):
    def slowly(call):
        time.sleep(0.05)
        with build_opener(ProxyHandler({})).open(Request(library, call.body)) as answer:
            return 200, "text/xml", answer.read()

    with serve(slowly) as url:
        assert outcome(run(url, [JOIN | {"within": 0.01}])) == ("failed", [("slow", "must")])
        assert outcome(run(url, [JOIN | {"within": 30}])) == ("passed", [])


def test_a_case_loops_waits_and_starts_from_its_variables(library):
    steps = [
        JOIN,
        {"label": "again"},
        borrow("=each", name="loan"),
        {"wait": 0.01},
        {"goto": "again", "when": "${loan.Response#//*:loans < 4}"},
        borrow(1, expect=["result.loans = 5"]),
    ]
    report = run(library, steps, {"variables": {"each": 2}})
    assert (report.verdict, report.calls) == ("passed", 4)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"goto": "nowhere"}, "there is no label 'nowhere'"),
        ({"let": {"a": "${crad}"}}, "no variable 'crad'. Did you mean 'card'"),
        ({"let": {"a": "${card"}}, "no closing brace"),
        ({"wait": 1, "call": "join"}, "has no key 'call'"),
        (borrow(1, send={"body": "<a/>"}), "either 'inputs' or 'send'"),
        (borrow(1, checks=[{"path": "//a"}]), "exactly one of"),
        (borrow(1, checks=[{"path": "//[", "equals": 1}]), "cannot be read"),
    ],
)
def test_a_slip_in_a_suite_is_named_with_its_line(library, step, message):
    with pytest.raises(SpecificationError, match=rf"loans.yaml:\d+: .*{message}"):
        run(library, [JOIN, step])
