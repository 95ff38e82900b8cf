import json

from portal.cli.main import main
from portal.demo.examples.choices import AGENCY, CANDIDATES, REQUIRED_CALCULATOR

MATCH = [
    "match",
    str(REQUIRED_CALCULATOR / "calculator.wsdl"),
    str(CANDIDATES["calculator"].specification / "calculator-service.wsdl"),
]
SUITE = ["--suite", str(REQUIRED_CALCULATOR / "examples.csv")]


def test_the_papers_calculator_is_settled_in_twelve_calls(examples, capsys):
    assert main([*MATCH, *SUITE, "--endpoint", examples.endpoint("calculator"), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert {
        n: (e["level"], e["chosen"], e["conflictive"]) for n, e in found["operations"].items()
    } == {
        "sum": ("near-soft", "add", True),
        "subtract": ("exact", "subtract", False),
        "product": ("near-soft", "multiply", True),
        "divide": ("near-exact", "divide", False),
    }
    assert (found["reduced_cases"], found["wrappers"]) == (4, 9)
    assert sorted(each["passed"] for each in found["table"]) == [1, 1, 1, 1, 2, 2, 3, 3, 4]
    assert found["calls"] == examples.calls("calculator") == 12


def test_without_an_endpoint_conflicts_stay_open(capsys):
    assert main(MATCH) == 3
    assert "sum (near-soft, conflictive)\n" in capsys.readouterr().out


def test_the_suites_and_the_adapter_are_written_and_a_suite_can_be_minimised(
    examples, tmp_path, capsys
):
    wishes = ["--confirm", "--suites", str(tmp_path), "--adapter", str(tmp_path / "client.py")]
    assert main([*MATCH, *SUITE, "--endpoint", examples.endpoint("calculator"), *wishes]) == 0
    assert "Exhaustive suite: 38 of 38 cases passed." in capsys.readouterr().out
    assert "class CalculatorClient" in (tmp_path / "client.py").read_text()
    assert main(["minimise", MATCH[1], str(tmp_path / "reduced.suite.yaml"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["after"]["cases"] == 2


def test_a_missing_suite_is_a_wrong_call(capsys):
    assert main([*MATCH, "--suite", "nowhere.csv"]) == 2
    assert "nowhere.csv" in capsys.readouterr().err


def test_an_applications_paths_are_listed_and_a_candidate_is_tried(examples, capsys):
    path, slug = str(AGENCY / "agency.application.yaml"), "lodging-crashes-on-leap-days"
    assert main(["application", "paths", path]) == 0
    assert "Travel agency: 11 paths" in capsys.readouterr().out
    candidate = [str(CANDIDATES[slug].specification), "--endpoint", examples.endpoint(slug)]
    assert main(["application", "try", path, "hotel", *candidate]) == 1
    assert "Step 2, boundary values: failed." in capsys.readouterr().out
