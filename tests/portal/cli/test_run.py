"""`audition run` as a pipeline calls it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

from portal.cli.main import main
from portal.cli.testing import run
from tests.certification.engine.toys import Tank
from tests.support.servers import closed_port

AUDITION = Path(sys.executable).with_name("audition")


class Roomy(Tank):
    capacity = 31


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "tank").mkdir()
    for name, text in Tank().files().items():
        (tmp_path / "tank" / name).write_text(text)
    return tmp_path / "tank"


def audition(folder, url, *options):
    return main(["run", str(folder), "--endpoint", url, "--max-calls", "400", *map(str, options)])


def test_a_pass_exits_with_0_and_a_green_junit_file(folder, tmp_path, capsys):
    with Tank().served() as url:
        assert audition(folder, url, "--junit", tmp_path / "out.xml") == 0
    assert "PASSED Toy" in capsys.readouterr().out
    suites = etree.parse(tmp_path / "out.xml").getroot()
    assert (suites.get("failures"), suites.get("errors")) == ("0", "0")
    assert suites.xpath("//testcase[@classname='Toy.operation']/@name") == list(Tank.OPERATIONS)


def test_a_failure_exits_with_1_and_leaves_its_evidence_in_every_form(folder, tmp_path, capsys):
    files = ["--json", tmp_path / "out.json", "--junit", tmp_path / "out.xml"]
    with Roomy().served() as url:
        assert audition(folder, url, *files, "--reproducers", tmp_path / "found") == 1
    report = json.loads((tmp_path / "out.json").read_text())
    [finding] = report["findings"]
    assert (report["verdict"], finding["level"], finding["check"]) == ("failed", "must", "fault")
    assert f"{finding['message']} (T-2)\n  1. open(" in capsys.readouterr().out
    [failure] = etree.parse(tmp_path / "out.xml").iter("failure")
    assert failure.get("message") == f"{finding['message']} (T-2)"
    written = {each.name: each.read_text() for each in (tmp_path / "found").iterdir()}
    assert written == {"finding-1.suite.yaml": finding["suite"], "finding-1.sh": finding["curl"]}


def test_a_broken_protocol_exits_with_2_and_names_file_line_and_cause(folder, capsys):
    protocol = folder / "tank.yaml"
    protocol.write_text(protocol.read_text().replace("call: seal", "call: sael"))
    assert audition(folder, "http://127.0.0.1:9") == 2
    assert capsys.readouterr().err == (
        f"{protocol}:24: no operation 'sael' in toy.wsdl. Did you mean 'seal'?\n"
    )


def test_a_closed_port_exits_with_3_and_is_an_error_in_junit(folder, tmp_path):
    with closed_port() as url:
        assert audition(folder, url, "--junit", tmp_path / "out.xml") == 3
    [error] = etree.parse(tmp_path / "out.xml").iter("error")
    assert error.get("message").startswith("The endpoint could not be reached")


def test_a_fault_of_our_own_exits_with_4(folder, monkeypatch, capsys):
    monkeypatch.setattr(run, "audition", lambda *_: 1 / 0)
    assert audition(folder, "http://127.0.0.1:9") == 4
    assert "a fault in Audition, not in the service" in capsys.readouterr().err


def test_the_verdict_stands_when_the_reader_has_gone(folder):
    with Roomy().served() as url:
        command = [AUDITION, "run", folder, "--endpoint", url, "--max-calls", "400"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_a_report_named_by_a_dash_is_all_that_is_printed(folder, capsys):
    with closed_port() as url:
        assert audition(folder, url, "--json", "-") == 3
    assert json.loads(capsys.readouterr().out)["verdict"] == "inconclusive"


@pytest.mark.parametrize(("command", "option"), [("run", "--json"), ("record", "--out")])
def test_no_output_takes_the_place_of_the_specification(folder, capsys, command, option):
    protocol = folder / "tank.yaml"
    before = protocol.read_text()
    with closed_port() as url:
        assert main([command, option, str(protocol), str(folder), "--endpoint", url]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert protocol.read_text() == before


@pytest.mark.parametrize(
    ("is_terminal", "no_color", "is_coloured"),
    [(True, "", True), (True, "1", False), (False, "", False)],
)
def test_only_a_terminal_gets_colour(
    folder, capsys, monkeypatch, is_terminal, no_color, is_coloured
):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    with closed_port() as url:
        audition(folder, url)
    out, err = capsys.readouterr()
    assert ("\x1b[" in out, err) == (is_coloured, "")
