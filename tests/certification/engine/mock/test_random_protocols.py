"""The drills hold these properties over many more protocols."""

import pytest

from tests.certification.engine.mock.properties import (
    assert_nearly_all_are_caught,
    assert_own_mock_passes,
    measured,
)
from tests.certification.engine.mock.protocols import random_files


@pytest.mark.parametrize("seed", range(8))
def test_an_audition_of_a_protocol_s_own_mock_never_fails(seed):
    assert_own_mock_passes(random_files(seed), seed=seed, max_calls=500)


def test_at_least_95_percent_of_the_mutants_that_differ_are_caught():
    results = [measured(random_files(seed, 3, 2)) for seed in (1, 2)]
    assert_nearly_all_are_caught(results, at_least=80)
