"""Processes as editors and vendors write them."""

import pytest

from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import injection_report, report_of
from certification.engine.processes.isolation import StandIn, isolate
from certification.engine.processes.partners import Partners
from tests.certification.engine.processes.making import (
    GET,
    files_of,
    for_each,
    process_of,
    put,
    said,
    say,
    when,
)

NOTE = "<documentation>Why</documentation>"


def report(process):
    return report_of(Partners(process), Generator(process).for_paths())


def addressing(source):
    return f'<assign><copy><from>{source}</from><to partnerLink="depot"/></copy></assign>{GET}'


def test_an_expression_may_follow_its_documentation():
    copy = f"<assign><copy><from>{NOTE}'yes'</from><to>{NOTE}$out.s</to></copy></assign>"
    assert said(process_of(f"<if><condition>{NOTE}$i = 0</condition>{copy}</if>")) == "yes"


def test_a_path_without_a_variable_is_a_fault_except_in_a_predicate():
    process = process_of(when("in.o/n = 1"))
    assert said(process) == "subLanguageExecutionFault"
    assert "starts with no variable" in process.warnings[0].message
    assert said(process_of(say("$in.o[n = 1]/m"))) == "2"


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("$in.o/word", "passed"),
        ("<literal>http://depot.invalid/b</literal>", "passed"),
        ("<literal><x:nothing/></literal>", "failed"),
    ],
)
def test_only_the_processs_own_bad_address_is_held_against_it(source, verdict):
    assert report(process_of(addressing(source)))["verdict"] == verdict


@pytest.mark.parametrize(
    ("work", "name"),
    [
        ('<x:exec language="java">setVariableData("word")</x:exec>', "<x:exec>"),
        ("<scope><x:exec/></scope>", "<x:exec>"),
        ("<assign><x:append><x:from/><x:to/></x:append></assign>", "<x:append>"),
    ],
)
def test_a_fault_after_a_vendors_unwrapped_work_is_no_verdict(work, name):
    process = process_of(work + say("$word"))
    (case,) = report(process)["cases"]
    assert (case["status"], len(process.extensions)) == ("inconclusive", 1)
    assert name in case["reasons"][0]


def test_past_a_vendors_work_only_the_injected_fault_fails_an_injection():
    process = process_of("<x:exec/>" + GET + say("$word"))
    cases = Generator(process).for_injection(kinds=("failure", "delay"))
    found = injection_report(Partners(process), cases)["cases"]
    assert [each["status"] for each in found] == ["failed", "inconclusive"]


def test_an_editors_note_excuses_nothing():
    process = process_of("<x:annotation/><empty><x:validate/></empty>" + say("$word"))
    assert (report(process)["verdict"], len(process.extensions)) == ("failed", 2)


@pytest.mark.parametrize(("target", "verdict"), [("$in.o/x", "inconclusive"), ("$i", "passed")])
def test_a_fault_under_an_extension_that_must_be_understood_is_no_verdict(target, verdict):
    demand = '<extensions><extension namespace="urn:vendor" mustUnderstand="yes"/></extensions>'
    text = files_of(put("1", target))["p.bpel"].decode().replace("<import", demand + "<import")
    assert report(process_of("", p_bpel=text))["verdict"] == verdict


def test_enough_rounds_are_asked_for_to_meet_a_completion_condition():
    found = report(process_of(for_each(1, "$in.o/n", "<empty/>", "no", "<branches>3</branches>")))
    assert (found["verdict"], found["coverage"]["branches"]["Each:again"]) == ("passed", True)


def test_a_throw_of_data_that_has_no_value_is_a_slip():
    found = report(process_of('<throw faultName="t:oops" faultVariable="word"/>'))
    assert found["verdict"] == "failed"


def test_isolation_keeps_the_prefixes_that_an_activity_declares_and_can_be_repeated():
    catch = f'<catch faultName="ns0:Gone" xmlns:ns1="urn:t">{say("count($in.o/ns1:x)")}</catch>'
    call = GET.replace("/>", f' xmlns:ns0="urn:t">{catch}</invoke>')
    process = process_of(call + GET.replace("Get", "Again"))
    once = process_of("", p_bpel=isolate(process, {"Get": StandIn(fault="Gone")}))
    assert said(once) == "0"
    assert said(process_of("", p_bpel=isolate(once, {"Again": StandIn(fault="Gone")}))) == "Gone"
