"""The walks of `make compare` are built on the engine's parts, and must keep up with them."""

import pytest

from benchmarks.fault_finding.__main__ import SERVICES, trial


@pytest.mark.parametrize("walk", ["All-transitions walk", "Random walk"])
def test_a_baseline_finds_an_answer_that_breaks_the_schema(walk):
    [shop] = (each for each in SERVICES if each.name == "shop")
    found = trial(walk, shop, "checkout gives the amount due as text", seed=1)
    assert any(name.startswith("schema check_out") for name in found.complaints)
