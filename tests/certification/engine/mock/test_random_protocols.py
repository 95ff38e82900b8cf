"""The drills hold this property over many more protocols, and measure their mutants."""

import pytest

from tests.certification.engine.mock.properties import (
    assert_own_mock_passes,
)
from tests.certification.engine.mock.protocols import random_files


@pytest.mark.parametrize("seed", range(8))
def test_an_audition_of_a_protocol_s_own_mock_never_fails(seed):
    assert_own_mock_passes(random_files(seed), seed=seed, max_calls=500)
