"""On random protocols, the engine accuses no right mock and catches nearly every mutant."""

import pytest

from tests.certification.engine.mock.properties import (
    assert_nearly_all_are_caught,
    assert_own_mock_passes,
    measured,
)
from tests.certification.engine.mock.protocols import random_files

pytestmark = pytest.mark.timeout(3_600)


@pytest.mark.parametrize("seed", range(100, 140))
def test_an_audition_of_a_protocol_s_own_mock_never_fails(seed):
    assert_own_mock_passes(random_files(seed, 5, 5, timed=seed % 10 == 3), seed=seed)


def test_at_least_95_percent_of_the_mutants_that_differ_are_caught():
    results = [measured(random_files(seed), seed=seed) for seed in range(200, 212)]
    assert_nearly_all_are_caught(results, at_least=800)


def test_whole_auditions_catch_the_mutants_that_their_excerpts_catch():
    files = random_files(1, 3, 2)
    quick, whole = (measured(files, whole_runs=each).mutants for each in (False, True))
    assert [m.description for m in quick if m.caught_by] == [
        m.description for m in whole if m.caught_by
    ]
