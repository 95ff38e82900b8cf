"""`audition record` and `audition levels`."""

import json
import shlex
import sys

import pytest
import yaml

from certification.engine.recording import session
from portal.cli.main import main
from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.formats.agreements.model import Agreement, Objective
from registry.descriptions.formats.facets.model import Facet, FacetSuite
from registry.descriptions.formats.facets.writer import facet_files

LOCATOR = EXAMPLES["locator"].specification
LIBRARY = EXAMPLES["library"].specification / "library.wsdl"
CLIENT = """
import os, sys, zeep
client = zeep.Client(sys.argv[1])
client.transport.session.trust_env = False
library = client.create_service(next(iter(client.wsdl.bindings)), os.environ["AUDITION_PROXY"])
joined = library.join("Ada")
library.borrow(getattr(joined, "card", joined), 2)
"""


@pytest.fixture(autouse=True)
def no_pause_before_replays(monkeypatch):
    monkeypatch.setattr(session, "NEXT_SECOND", 0)


def audition(*words):
    return main(list(map(str, words)))


def test_a_recording_is_run_strong_and_soft(examples, tmp_path, capsys):
    service, out = ["--endpoint", examples.endpoint("locator")], tmp_path / "today.yaml"
    assert audition("record", LOCATOR, *service, "--out", out, "--max-calls", 140) == 0
    assert "locate: result.lookupId" in capsys.readouterr().out
    examples.release_locator("1.2")
    run = ["run", LOCATOR, out, *service, "--strategy", "suite"]
    assert (audition(*run), audition(*run, "--mode", "soft")) == (1, 0)


def test_another_clients_calls_become_a_suite(examples, tmp_path):
    command = shlex.join([sys.executable, "-c", CLIENT, str(LIBRARY)])
    service, out = ["--endpoint", examples.endpoint("library")], tmp_path / "client.yaml"
    assert audition("record", LIBRARY, *service, "--out", out, "--command", command) == 0
    [case] = yaml.safe_load(out.read_text())["cases"]
    assert case["steps"][1]["inputs"] == {"card": "=card1", "books": 2}


def test_a_file_that_cannot_be_written_is_refused_before_any_call(examples, tmp_path):
    service = ["--endpoint", examples.endpoint("locator")]
    assert audition("record", LOCATOR, *service, "--out", tmp_path) == 2
    assert examples.calls("locator") == 0


def test_levels_are_measured_converted_and_checked(examples, tmp_path, capsys):
    service, levels = [LOCATOR, "--endpoint", examples.endpoint("locator")], tmp_path / "sla.xml"
    assert (
        audition("levels", "measure", *service, "--out", levels, "--plays", 5, "--tolerance", 1e4)
        == 0
    )
    capsys.readouterr()
    assert audition("levels", "convert", levels, "--to", "yaml") == 0
    assert len(yaml.safe_load(capsys.readouterr().out)["objectives"]) == 4
    assert (
        audition("levels", "check", *service, "--levels", levels, "--json", tmp_path / "out") == 0
    )
    assert {e["status"] for e in json.loads((tmp_path / "out").read_text())["standings"]} == {"met"}


def test_a_facet_is_inspected_and_its_suites_are_run(examples, tmp_path, capsys):
    suite = FacetSuite(name="Places", text=(LOCATOR / "places.suite.yaml").read_text(), tool="pen")
    polite = Objective(name="manners", terms="Staff are polite", reason="no call shows it")
    facet = Facet(name="F", suites=[suite], assertions=[Agreement(name="A", objectives=[polite])])
    for name, content in facet_files(facet).items():
        (tmp_path / name).write_bytes(content)
    for path, title in ((tmp_path, "F (testing facet)"), (tmp_path / "qos-1.xml", "A (WSLA)")):
        assert audition("inspect", path) == 0
        printed = capsys.readouterr().out
        assert printed.startswith(title)
        assert "manners: Staff are polite (no call shows it)" in printed
    service = ["--endpoint", examples.endpoint("locator"), "--strategy", "suite"]
    assert audition("run", LOCATOR / "locator.wsdl", tmp_path, *service) == 0
    assert "10/10 cases" in capsys.readouterr().out
