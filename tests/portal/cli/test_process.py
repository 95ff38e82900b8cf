import json
import shutil

import pytest

from portal.cli.main import main
from tests.certification.engine.processes.making import LOAN

PROCESS = str(LOAN / "loan.bpel")


@pytest.fixture
def audition(capsys):
    def call(*words):
        status = main([str(each) for each in words])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return call


def test_inspect_and_paths_describe_a_process(audition):
    assert json.loads(audition("inspect", LOAN, "--json")[1])["kind"] == "bpel"
    status, text = audition("process", "paths", PROCESS)
    assert status == 0
    assert "when $Apply.body/amount < 10000" in text
    assert "5 paths, 1 infeasible, 0 undecided." in text


def test_stored_cases_catch_a_new_threshold_and_keep_their_history(audition, tmp_path):
    cases, later = tmp_path / "cases.yaml", shutil.copytree(LOAN, tmp_path / "later")
    (later / "loan.bpel").write_text((LOAN / "loan.bpel").read_text().replace("10000", "9999"))
    assert audition("process", "cases", PROCESS, "--out", cases)[0] == 0
    assert audition("process", "cases", PROCESS, "--out", cases)[0] == 2
    assert audition("process", "test", PROCESS, "--cases", cases)[0] == 0
    status, text = audition(
        "process", "test", later, "--cases", cases, "--record", "--version", "2"
    )
    assert (status, "the way at IsSmall: expected then, found else" in text) == (1, True)
    assert "status: failed" in cases.read_text()
    status, text = audition("process", "compare", PROCESS, later)
    assert (status, text.startswith("Changed: IsSmall.")) == (1, True)


def test_inject_reports_what_nobody_handles(audition):
    status, text = audition("process", "inject", PROCESS, "--at", "Assess", "--fault", "failure")
    assert (status, "Nobody handles partnerUnreachable from Assess" in text) == (1, True)


def test_an_isolated_process_can_be_analysed_in_its_turn(audition, tmp_path):
    shutil.copy(LOAN / "loan.wsdl", tmp_path)
    out = tmp_path / "isolated.bpel"
    assert (
        audition("process", "isolate", PROCESS, "--set", "Assess:body=high", "--out", out)[0] == 0
    )
    assert "Dead (branches): IsSafe:then." in audition("process", "paths", out)[1]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["test", "--partner", "assesor=mock"], "Did you mean 'assessor'?"),
        (["test", "--partner", "assessor=file"], "is not an address"),
        (["paths", "--through", "Asses"], "Did you mean 'Assess'?"),
        (["inject", "--at", "Tell"], "'Tell' is no invoke."),
        (["isolate", "--set", "body=1"], "--set takes ID:PART/FIELD=VALUE"),
    ],
)
def test_a_wrong_call_says_what_to_change(audition, words, complaint):
    status, text = audition("process", words[0], PROCESS, *words[1:])
    assert (status, complaint in text) == (2, True)
