import pytest

from tests.interop import launch
from tests.interop.breaches import ENCODED_LITERAL, NO_FAULT, breach_in
from tests.support.auditions import musts, report_of

# What each stack does wrong by itself, whatever the service on it does.
STACKS = [
    (launch.spyne, "1.1", set()),
    (launch.spyne, "1.2", {NO_FAULT}),
    (launch.node, "1.1", {NO_FAULT}),
    (launch.node, "1.2", {NO_FAULT}),
    (launch.php, "literal 1.1", set()),
    (launch.php, "literal 1.2", set()),
    (launch.php, "encoded 1.1", set()),
    (launch.gsoap, "literal 1.1", {ENCODED_LITERAL}),
    (launch.gsoap, "literal 1.2", {ENCODED_LITERAL}),
    (launch.gsoap, "encoded 1.1", set()),
    (launch.fastapi, "3.1", set()),
]


@pytest.mark.parametrize(("stack", "style", "breaches"), STACKS)
def test_a_stack_is_accused_only_of_what_its_exchanges_show(tmp_path, stack, style, breaches):
    with stack(tmp_path, style) as (files, endpoint):
        reports = [report_of(files, endpoint, seed=seed) for seed in range(3)]
    [interface] = files.values()
    for report in reports:
        shown = {f.message: breach_in(f.steps[-1].exchange, interface) for f in musts(report)}
        assert set(shown.values()) == breaches, shown
        assert report.verdict == ("failed" if breaches else "passed"), report.summary
        assert all(each.status == "covered" for each in report.coverage if each.kind == "operation")
        assert report.notes == []
