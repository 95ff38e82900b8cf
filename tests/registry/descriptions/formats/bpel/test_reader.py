import pytest
from lxml import etree

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.changes import changes, fingerprint
from registry.descriptions.formats.bpel.drawing import diagram
from registry.descriptions.formats.bpel.reader import read_process
from registry.descriptions.problems import SpecificationError
from tests.certification.engine.processes.making import (
    GET,
    files_of,
    loan,
    process_of,
    when,
)

CIRCLE = (
    '<flow><links><link name="l"/></links><empty><targets><target linkName="l"/></targets>'
    '<sources><source linkName="l"/></sources></empty></flow>'
)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("<asign/>", "BPEL has no <asign>. Did you mean 'assign'?"),
        (GET.replace('"get"', '"gett"'), "'depot' has no operation 'gett'. Did you mean 'get'?"),
        (GET.replace('"num"', '"nun"'), "no variable 'nun' is declared here. Did you mean 'num'?"),
        ("<while><empty/></while>", "<while> needs a <condition>."),
        ("<scope/>", "<scope> holds no activity."),
        ("<rethrow/>", "<rethrow> can stand only in a catch."),
        (CIRCLE, "the links between empty form a circle."),
        ("<sequence>" * 150 + "</sequence>" * 150, "a process may be nested at most 100 deep."),
    ],
    ids=lambda each: each[:20],
)
def test_a_defect_is_named_with_its_line(body, complaint):
    with pytest.raises(SpecificationError) as caught:
        process_of(body)
    assert str(caught.value).startswith(f"p.bpel:25: {complaint}")


def test_a_missing_import_is_named():
    with pytest.raises(SpecificationError, match=r"the import 't\.wsdl' is missing"):
        read_process(Bundle([("p.bpel", files_of("")["p.bpel"])]))


@pytest.mark.parametrize(
    ("condition", "warning"),
    [
        ("$i +", "is not XPath 1.0"),
        ("(" * 500 + "1" + ")" * 500, "nested too deeply"),
        ("$in.p", "'in' has no part 'p'"),
        ("$in.o/rush = true()", "asks only whether the node exists"),
    ],
    ids=lambda each: each[:20],
)
def test_a_doubtful_expression_draws_a_warning(condition, warning):
    (found,) = process_of(when(condition)).warnings
    assert warning in found.message


def test_every_vendor_extension_is_named():
    body = '<empty x:retry="3"><x:hint/></empty>' + when("x:now()")
    process = process_of(body + "<extensionActivity><x:audit/></extensionActivity>")
    assert [each.message.partition(" is a vendor")[0] for each in process.extensions] == [
        "the attribute 'retry' of urn:vendor",
        "<hint> of urn:vendor",
        "the function x:now()",
        "<x:audit>",
    ]


def test_changes_are_told_by_activity_and_layout_is_none():
    later = loan(("10000", "500"), ('<reply name="Tell"', '<empty name="Log"/><reply name="Tell"'))
    assert changes(loan(), later) == {"added": ["Log"], "removed": [], "changed": ["IsSmall"]}
    assert fingerprint(
        loan(("\n    ", "\n\t<!-- a remark -->"), ("<!-- a remark -->xmlns", " xmlns"))
    ) == fingerprint(loan())


def test_the_drawing_marks_each_activity_and_branch_and_keeps_text_as_text():
    process = loan(('"Grant"', r'"&lt;b&gt;\N &amp;amp;"'))
    svg = etree.fromstring(diagram(process))
    drawn = {key for key, each in process.activities.items() if each.kind != "sequence"}
    assert set(svg.xpath("//@data-activity")) == drawn
    assert set(svg.xpath("//@data-branch")) == set(process.branches)
    assert r"<b>\N &amp;" in [each.text.strip() for each in svg.iter("{*}text")]
    assert svg.xpath("//@id") == []


def test_both_arms_of_a_decision_that_is_a_links_source_are_drawn():
    decision = when("$i = 0", '<sources><source linkName="l"/></sources><empty/>')
    after = '<empty><targets><target linkName="l"/></targets></empty>'
    process = process_of(f'<flow><links><link name="l"/></links>{decision}{after}</flow>')
    assert set(etree.fromstring(diagram(process)).xpath("//@data-branch")) == {"If:then", "If:else"}
