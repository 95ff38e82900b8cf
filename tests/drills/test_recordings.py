"""Recordings of every example, and the long simulation of service levels."""

import pytest

from benchmarks.false_alerts import Simulation
from portal.demo.examples.catalogue import EXAMPLES
from tests.certification.engine.recording.support import files_of, recorded, replayed


@pytest.mark.parametrize("slug", ["library", "files", "postage"])
def test_a_recording_passes_after_a_restart_and_catches_most_faults(examples, slug):
    files, endpoint = files_of(slug), examples.endpoint(slug)
    suite, verdicts = recorded(files, endpoint, max_calls=700).text, {}
    for variant in (each for each in EXAMPLES if each.startswith(slug)):
        examples.switch(slug, variant)
        verdicts[variant] = replayed(files, suite, endpoint).verdict
    assert verdicts.pop(slug) == "passed"
    assert list(verdicts.values()).count("failed") > len(verdicts) / 2


@pytest.mark.parametrize("percentile", [None, 95])
def test_a_steady_service_is_left_alone_and_a_doubling_is_caught(percentile):
    for seed in range(3):
        simulation = Simulation(seed, percentile).run(10_000)
        assert simulation.alerts <= 1
        assert simulation.catches_a_doubling()
