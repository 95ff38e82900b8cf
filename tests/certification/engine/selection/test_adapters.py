import runpy
import subprocess
import sys
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest
import requests
import zeep

from certification.engine.mock.host import Host
from certification.engine.selection.adapters.client import client_source
from certification.engine.selection.adapters.relay import Relay
from certification.engine.selection.examples import read_examples
from certification.engine.selection.selecting import select
from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.examples.choices import CANDIDATES, REQUIRED_CALCULATOR
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.certification.engine.selection.services import (
    api,
    examples_of,
    interface,
    options,
    running,
)
from tests.support.auditions import report_of
from tests.support.servers import closed_port

CALCULATOR = Bundle.from_paths([REQUIRED_CALCULATOR / "calculator.wsdl"])
ABACUS = Bundle.from_paths([CANDIDATES["calculator"].specification])
TABLE = (REQUIRED_CALCULATOR / "examples.csv").read_text()


def wrapper_of(examples, candidate, endpoint):
    *_, last = select(examples, interface(candidate), options(endpoint))
    return last.selection.wrapper


def written(path, examples, candidate, endpoint):
    wrapper = wrapper_of(examples, candidate, endpoint)
    path.write_text(client_source(examples, interface(candidate), candidate, wrapper, endpoint))
    return path


def played(path):
    names = runpy.run_path(str(path))
    client = next(each for name, each in names.items() if name.endswith("Client"))
    for _, case, _ in names["CASES"]:
        case(client())
    return client(), names


def test_a_generated_client_passes_the_exhaustive_suite_as_a_program(examples, tmp_path):
    table, endpoint = examples_of(CALCULATOR, TABLE), examples.endpoint("calculator")
    path = written(tmp_path / "adapter.py", table, ABACUS, endpoint)
    ran = subprocess.run([sys.executable, path], capture_output=True, text=True, cwd=tmp_path)
    cases = len(table.exhaustive().cases)
    assert (ran.returncode, ran.stdout) == (0, f"{cases} of {cases} cases passed.\n")
    assert "certification" not in path.read_text()
    path.write_text(path.read_text().replace("'name': 'add'", "'name': 'multiply'"))
    with pytest.raises(AssertionError, match=r"expected result\.result = 15"):
        played(path)


@pytest.mark.parametrize("slug", ["postage", "library", "files"])
def test_a_client_carries_lists_dates_faults_and_conversations(examples, tmp_path, slug):
    bundle = Bundle.from_paths([EXAMPLES[slug].specification])
    suites = read_examples(read_specification(bundle))
    client, names = played(written(tmp_path / "a.py", suites, bundle, examples.endpoint(slug)))
    assert len(names["CASES"]) == len(suites.exhaustive().cases)
    if slug == "postage":
        assert client.quote("home", [{"grams": 1}])["total"] == Decimal("2.50")
        assert client.arrival("home", date(2030, 1, 1))["arrives"] == date(2030, 1, 2)


def test_text_from_interfaces_and_examples_stays_text(tmp_path):
    odd = "x\"\"\"'''\\\nraise SystemExit #{0}"
    required = api({odd: ({"class": "string", odd: ["integer"]}, {"list": "string"})}, title=odd)
    candidate = api({odd: ({"data": {"class": "string", "n": ["integer"]}}, "string")})
    cell = '"' + odd.replace('"', '""') + '"'
    table = f"case,operation,class,{cell},result\n{cell},{cell},{cell},[1],{cell}\n"
    with running(lambda data: data["class"]) as (endpoint, heard):
        played(written(tmp_path / "a.py", examples_of(required, table), candidate, endpoint))
    assert heard[-1] == (0, {"data": {"class": odd, "n": [1]}})


def test_a_served_adapter_speaks_the_required_interface(examples):
    table, endpoint = examples_of(CALCULATOR, TABLE), examples.endpoint("calculator")
    wrapper = wrapper_of(table, ABACUS, endpoint)
    relay = Relay(table.required, interface(ABACUS), wrapper, options(endpoint), bundle=CALCULATOR)
    with closing(relay), Host(relay.respond) as host:
        service = zeep.Client(f"{host.address}/?wsdl").service
        assert (service.sum(10, 5), service.product(10, 5)) == (15, 50)
        with pytest.raises(zeep.exceptions.Fault) as refusal:
            service.divide(1, 0)
    assert refusal.value.detail[0].tag.endswith("calculator-required}DivisionByZero")


def test_a_served_adapter_keeps_its_callers_cookies_apart(examples):
    bundle = Bundle.from_paths([EXAMPLES["files"].specification])
    required, endpoint = read_specification(bundle), examples.endpoint("files")
    wrapper = wrapper_of(read_examples(required), bundle, endpoint)
    relay = Relay(required, required.interface, wrapper, options(endpoint))
    with closing(relay), Host(relay.respond) as host:
        report = report_of(bundle.files, host.address, strategies=("suite",), repeat=3)
    assert report.verdict == "passed"


def test_a_served_adapter_says_when_it_cannot_pass_a_call_on():
    bundle = api({"f": ({"a": "integer"}, "integer")})
    table = examples_of(bundle, "operation,a\nf,1")
    with closed_port() as endpoint:
        wrapper = wrapper_of(table, bundle, endpoint)
        for allowed, cause in ((False, "side effects"), (True, "connect")):
            manner = options(endpoint, side_effects=allowed)
            relay = Relay(table.required, interface(bundle), wrapper, manner)
            with closing(relay), Host(relay.respond) as host:
                answer = requests.post(f"{host.address}/0", json={"a": 1})
            assert answer.status_code == 502
            assert cause in answer.text.lower()
