"""A random profile accuses neither a service that offers all, nor one that offers only that."""

from random import Random

import pytest
import yaml

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from tests.certification.engine.mock.properties import audition_of_own_mock
from tests.certification.engine.mock.protocols import random_files


def read(interface, protocol, **manifest):
    documents = {"t.yaml": protocol, "audition.yaml": {"name": "Random", **manifest}}
    files = [(name, yaml.safe_dump(each).encode()) for name, each in documents.items()]
    return read_specification(Bundle([interface, *files]))


def with_a_profile(interface, protocol, random):
    """The first one drawn that the reader accepts, and the transitions in it."""
    transitions = protocol["transitions"]
    listed = [{"id": f"R{n}", "text": "Random"} for n in range(len(transitions))]
    for transition, requirement in zip(transitions, listed, strict=True):
        transition["requirement"] = requirement["id"]
    while True:
        kept = [each for each in transitions if random.random() < 0.7]
        profiles = [{"name": "Part", "requirements": [each["requirement"] for each in kept]}]
        try:
            return read(interface, protocol, requirements=listed, profiles=profiles), kept
        except SpecificationError:
            continue


@pytest.mark.parametrize("seed", range(6))
def test_a_profile_never_accuses(seed):
    interface, (_, text) = random_files(seed)
    protocol = yaml.safe_load(text)
    specification, kept = with_a_profile(interface, protocol, Random(seed))
    for offered in (protocol, protocol | {"transitions": kept}):
        service = read(interface, offered)
        report = audition_of_own_mock(specification, service, profile="Part", max_calls=150)
        assert [each.message for each in report.findings] == []
        assert report.calls
