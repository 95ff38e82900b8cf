import json
import re

import pytest

from certification.engine.mock.host import Host
from certification.engine.mock.stand_in import Mock
from portal.cli.main import main
from portal.demo.examples.soap import SPECIFICATIONS
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.support.auditions import report_of
from tests.support.servers import serve

STARTERS = ["audition.yaml", "starter.protocol.yaml", "starter.suite.yaml"]


def operation(name, status="200", **more):
    pet = {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}}
    answer = {"description": "", "content": {"application/json": {"schema": pet}}}
    return {"operationId": name, "responses": {status: answer, "4XX": {"description": ""}}, **more}


def pets(**paths):
    named = [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    odd = operation("no: #yes, {x}", summary="One\nsuite: Other\u2028cases: []")
    own = {
        "/ping": {"get": odd},
        "/pets": {"post": operation("addPet", "201")},
        "/pets/{id}": {"parameters": named, "get": operation("getPet"), "delete": operation("rm")},
    }
    info = {"title": "Pets: yes # no", "version": "1.10"}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": own | paths})


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started(tmp_path, document, *options):
    (tmp_path / "api.json").write_text(document)
    assert main(["init", "api.json", *options]) == 0
    return {each.name: each.read_text() for each in (tmp_path / "pets-yes-no").iterdir()}


def read(files):
    return read_specification(Bundle((name, text.encode()) for name, text in files.items()))


def against_its_mock(files):
    with Host(Mock(read(files), {}).respond) as host:
        return report_of(files, host.address, max_calls=60)


def test_the_starters_pass_against_their_mock_whatever_the_interface_calls_things(tmp_path):
    files = started(tmp_path, pets())
    assert sorted(files) == ["api.json", *STARTERS]
    made = read(files)
    assert (made.name, made.version, made.warnings) == ("Pets: yes # no", "1.10", [])
    [suite], report = made.suites, against_its_mock(files)
    assert [step.call for step in suite.cases[0].steps] == ["addPet", "getPet", "rm"]
    assert (report.verdict, report.basis, report.findings) == ("passed", "protocol", [])


def test_what_the_comments_suggest_is_valid(tmp_path):
    files = started(tmp_path, pets())
    lifecycle = files[STARTERS[1]].partition("# protocol: Lifecycle")
    files[STARTERS[1]] = re.sub("(?m)^# ", "", "".join(lifecycle[1:]))
    files[STARTERS[2]] = files[STARTERS[2]].replace("# expect", "expect")
    assert sorted(read(files).protocols[0].states) == ["created", "none", "removed"]
    assert against_its_mock(files).verdict == "passed"


def test_the_starters_allow_a_destructive_call_only_for_a_mock(tmp_path, capsys):
    document = pets(**{"/everything": {"delete": operation("wipe")}})
    files, calls = started(tmp_path, document), []
    said = capsys.readouterr().out
    assert "A run will not call wipe" in said
    assert "starter.protocol.yaml, commented out" in said
    with serve(lambda call: calls.append(call.path) or (404, "text/plain", "")) as url:
        report_of(files, url, max_calls=40)
    assert "/pets" in calls
    assert "/everything" not in calls
    (tmp_path / "pets-yes-no").rename(tmp_path / "earlier")
    assert against_its_mock(started(tmp_path, document, "--for-mock")).verdict == "passed"


def test_a_field_that_only_an_example_has_is_left_out(tmp_path):
    body = {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}
    content = {"application/json": {"schema": body | {"example": {"n": 1, "ownerId": "a"}}}}
    check = operation("checkPet", requestBody={"required": True, "content": content})
    files = started(tmp_path, pets(**{"/check": {"post": check}}), "--for-mock")
    assert "inputs: {n: " in files[STARTERS[2]]
    assert "ownerId" not in files[STARTERS[0]] + files[STARTERS[2]]


def test_a_token_of_any_name_is_passed_on_to_a_real_service(tmp_path, examples):
    assert main(["init", str(SPECIFICATIONS / "library/library.wsdl")]) == 0
    files = {each.name: each.read_text() for each in (tmp_path / "library").iterdir()}
    report = report_of(files, examples.endpoint("library"), max_calls=60)
    assert report.findings == []
    assert {"join", "borrow", "account"} <= {e.operation for e in report.timings if e.successes}


def test_imports_are_copied_and_nothing_is_overwritten(tmp_path, capsys):
    def init(interface):
        return main(["init", str(SPECIFICATIONS / interface), "--out", "spec"])

    def contents():
        return {each.name: each.read_text() for each in (tmp_path / "spec").iterdir()}

    assert init("files/files.wsdl") == 0
    assert sorted(contents()) == sorted(["files.wsdl", "files.xsd", *STARTERS])
    (tmp_path / "spec/audition.yaml").write_text("name: Mine\n")
    (tmp_path / "spec/starter.suite.yaml").rename(tmp_path / "spec/mine.yaml")
    before = contents()
    assert (init("files/files.wsdl"), init("postage/postage.wsdl")) == (0, 2)
    assert "spec holds another interface" in capsys.readouterr().err
    assert contents() == before
    (tmp_path / "spec/files.xsd").write_text("<edited/>")
    assert init("files/files.wsdl") == 2
    assert contents()["files.xsd"] == "<edited/>"
