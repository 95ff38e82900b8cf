"""A finding's suite and script show the fault in a conversation of their own."""

import subprocess

import pytest

from tests.certification.engine.toys import Raw, Tank
from tests.support.auditions import musts, report_of


class Roomy(Tank):
    capacity = 31


class Forgetful(Tank):
    def open(self, tank, label):
        return super().open(tank, label.replace("'", ""))


class Leaky(Tank):
    def seal(self, tank):
        if tank["state"] != "ready" or tank["level"] == 30:
            super().seal(tank)


class Brittle(Tank):
    def read(self, body):
        if b">10</" in body and b"t1" in body:
            raise Raw(500, "text/html", "<html>Oops</html>")
        return super().read(body)


@pytest.mark.parametrize("faulty", [Roomy, Forgetful, Leaky, Brittle])
def test_the_suite_fails_while_the_fault_is_there_and_passes_once_it_is_mended(faulty):
    finding = musts(faulty().audition())[0]
    files = {"toy.wsdl": Tank().wsdl(), "finding.yaml": finding.suite}
    again = faulty()
    again.opened()  # so that it issues other tokens than it did the first time
    assert again.audition(files, strategies=("suite",)).verdict == "failed"
    mended = Tank().audition(files, strategies=("suite",))
    assert mended.findings == []
    assert {each.status for each in mended.coverage if each.kind == "case"} == {"covered"}


def test_the_script_makes_the_same_calls_with_the_token_that_it_is_given():
    tank = Forgetful()
    with tank.served() as url:
        finding = musts(report_of(tank.files(), url, max_calls=500))[0]
        tank.log.clear()
        said = subprocess.run(
            ["sh"], input=finding.curl, capture_output=True, text=True, check=True
        )
    label = finding.steps[0].inputs["label"]
    assert "'" in label
    assert tank.log == [
        ("open", {"token": None, "label": label}),
        ("gauge", {"token": f"t{next(tank.tokens) - 1}"}),
    ]
    assert "gaugeResponse" in said.stdout
