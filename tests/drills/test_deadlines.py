"""Faults of timing that take many waits to prove."""

import pytest

from tests.certification.engine.test_time import (
    CLOCK,
    DEADLINE,
    Offer,
    waited_for_the_first_finding,
)


@pytest.mark.parametrize("rest", [DEADLINE, CLOCK], ids=["after", "clock"])
@pytest.mark.parametrize("wrong", [{"lasts": 9}, {"peeking_extends": True}], ids=["late", "moves"])
def test_a_deadline_that_comes_late_or_moves_fails(rest, wrong):
    assert waited_for_the_first_finding(Offer(rest, **wrong)) > 0.4
