import json
from importlib.resources import files

import jsonschema_rs
import pytest
import yaml

from portal.demo.examples.soap import SPECIFICATIONS
from registry.descriptions.formats.native import manifest, protocols, scripts, suites

NAMES = ("audition.yaml", "*.protocol.yaml", "*.suite.yaml")
EXAMPLES = sorted(path for name in NAMES for path in SPECIFICATIONS.rglob(name))


def schema(name):
    return json.loads((files(manifest.__package__) / "schemas" / f"{name}.schema.json").read_text())


@pytest.mark.parametrize(
    ("path", "keys"),
    [
        ("protocol", protocols.PROTOCOL_KEYS),
        ("protocol transitions", protocols.TRANSITION_KEYS),
        ("protocol setup", suites.STEP_KEYS),
        ("suite", suites.SUITE_KEYS),
        ("suite cases", suites.CASE_KEYS),
        ("suite cases steps", suites.ACTION_KEYS),
        ("suite cases steps send", scripts.MESSAGE_KEYS),
        ("suite cases steps checks", scripts.CHECK_KEYS),
        ("audition", manifest.MANIFEST_KEYS),
        ("audition drawings", manifest.DRAWING_KEYS),
        ("audition drawings labels", manifest.LABEL_KEYS),
    ],
)
def test_a_schema_has_the_keys_that_its_reader_takes(path, keys):
    name, *steps = path.split()
    part = schema(name)
    for step in steps:
        part = part["properties"][step]
        part = part.get("items") or part.get("additionalProperties") or part
    assert set(part["properties"]) == set(keys)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda each: each.name)
def test_the_examples_fit_their_schemas_and_a_stray_key_does_not(path):
    validator = jsonschema_rs.validator_for(schema(path.stem.rpartition(".")[2]))
    document = yaml.safe_load(path.read_text())
    validator.validate(document)
    assert not validator.is_valid(document | {"stray": 1})
