from portal.demo.examples.catalogue import POSTAGE
from tests.support.auditions import report_of


def test_a_case_that_failed_is_not_told_as_one_that_was_never_reached(examples):
    files = {path.name: path.read_text() for path in POSTAGE.specification.iterdir()}
    report = report_of(files, examples.endpoint("postage-overcharges"), strategies=("suite",))
    reasons = {each.reason for each in report.coverage if each.kind == "case" and each.reason}
    assert (report.verdict, reasons) == ("failed", {"it ended at a finding"})
