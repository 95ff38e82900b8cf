import json

import pytest

from portal.cli.authoring.sample import file_safe
from portal.cli.main import main
from portal.demo.examples.catalogue import EXAMPLES

API = """\
openapi: 3.1.0
paths:
  /pets/{id}:
    get: {parameters: [{name: id, in: path, schema: {type: integer}}]}
    put: {operationId: ../../up}
    patch: {operationId: ..\\..\\up}
    post: {operationId: broken, requestBody: {$ref: '#/gone'}}
"""


def sample(source, out, *options):
    status = main(["sample", str(source), "--out", str(out), *options])
    return status, {f.relative_to(out).as_posix(): f.read_bytes() for f in out.glob("*/*/*")}


@pytest.fixture
def api(tmp_path):
    (tmp_path / "api.yaml").write_text(API)
    return tmp_path / "api.yaml"


def test_each_sound_operation_gets_a_folder_of_different_requests(api, tmp_path, capsys):
    status, files = sample(api, tmp_path / "out", "--count", "2")
    folders = ("GET_pets_id", "_.._up", "_.._up-2")
    assert (status, set(files)) == (0, {f"api/{f}/{n}.json" for f in folders for n in (1, 2)})
    paths = [json.loads(files[f"api/GET_pets_id/{n}.json"])["path"] for n in (1, 2)]
    assert paths[0] == "/pets/1" != paths[1]
    assert "api.yaml:7: broken has no samples: $ref '#/gone'" in capsys.readouterr().err


def test_the_same_seed_writes_the_same_envelopes_again(tmp_path):
    library = EXAMPLES["library"].specification
    status, files = sample(library, tmp_path)
    assert status == 0
    assert {(name[-4:], b"Envelope" in content) for name, content in files.items()} == {
        (".xml", True)
    }
    assert sample(library, tmp_path)[1] == files != sample(library, tmp_path, "--seed", "2")[1]


def test_a_folder_that_cannot_be_made_is_named(api, capsys):
    assert sample(api, api)[0] == 2
    assert "Choose another --out." in capsys.readouterr().err


@pytest.mark.parametrize(("name", "safe"), [("..", "_"), ("nul", "_nul"), ("ż" * 300, "ż" * 100)])
def test_names_are_made_safe_for_any_file_system(name, safe):
    assert file_safe(name) == safe


def test_the_providers_inputs_are_in_every_sample(api, tmp_path_factory):
    api.with_name("audition.yaml").write_text("inputs: {'GET /pets/{id}': {id: 77}}")
    _, files = sample(api.parent, tmp_path_factory.mktemp("out"))
    paths = {json.loads(files[f"api/GET_pets_id/{n}.json"])["path"] for n in (1, 2, 3)}
    assert paths == {"/pets/77"}
