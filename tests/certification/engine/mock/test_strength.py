from functools import partial

import pytest

from certification.engine.bindings.choice import serving_of
from certification.engine.mock.mutants import behaviour_of, unabashed
from certification.engine.mock.random_walks import random_walks
from certification.engine.mock.recordings import differ
from certification.engine.mock.scores import Measured, Unmeasurable
from certification.engine.mock.strength import mutants_of, strength
from tests.certification.engine.mock.properties import measured
from tests.certification.engine.mock.shop import PROTOCOL, files_of, specification_of

SUITE = """
suite: Adding
cases:
  - case: items add up
    steps:
      - {call: open, set: {id: result.id}}
      - {call: add, inputs: {id: =id, count: 3}, expect: [result.items = 3, result.points = 9]}
  - case: against the protocol
    steps:
      - {call: open, expect: [result.items = 1]}
"""


@pytest.fixture(scope="module")
def result():
    return measured(files_of(PROTOCOL, SUITE))


def fate(result, words):
    [found] = [each for each in result.mutants if words in each.description]
    return found


@pytest.mark.parametrize(
    ("words", "judges"),
    [
        ("tests items + input.count < 10 instead", ["protocol"]),
        ("In 'paid', add is accepted", ["protocol"]),
        ("add is refused but still takes effect", ["protocol"]),
        ("gives the fault 400 instead of 422", ["protocol"]),
        ("add does not change items", ["protocol"]),
        ("add reads input.count one step too high", ["protocol", "suites"]),
        ("add gives result.points one step too high", ["suites"]),
    ],
)
def test_each_judge_catches_what_it_checks(result, words, judges):
    assert list(fate(result, words).caught_by) == judges


def test_a_field_that_nothing_checks_leaves_a_survivor_with_its_place(result):
    survivor = fate(result, "pay gives result.points one step too high")
    assert survivor in result.survivors
    assert survivor.place.startswith("api.yaml:")


def test_a_mutant_that_cannot_differ_is_not_counted(result):
    assert not fate(result, "add is accepted although no guard holds").differs
    assert result.together.of == sum(each.differs for each in result.mutants)
    assert 0 < result.scores["suites"].caught < result.scores["protocol"].caught


def test_a_case_that_the_right_mock_fails_is_left_out(result):
    [note] = result.notes
    assert note.startswith("Left out, since the mock fails 1 case: 'against the protocol'")


def test_progress_comes_first_and_a_sample_says_so():
    first, *_, last = strength(specification_of(SUITE), {}, most_mutants=3)
    assert (first.done, first.mutants) == (0, 3)
    assert isinstance(last, Measured)
    assert "a random sample of 3 of" in last.strength.notes[0]


def test_an_interface_alone_cannot_be_measured():
    with pytest.raises(Unmeasurable, match="Add a protocol or a suite"):
        next(strength(specification_of(), {}))


def test_a_mutant_departs_from_a_recording_just_where_a_whole_replay_does():
    specification = specification_of(PROTOCOL)
    walk = next(random_walks(specification, {}, serving_of(specification.interface), 0))
    departing = set()
    for mutant in mutants_of(specification):
        make = partial(behaviour_of, mutant, specification, {})
        other = unabashed(make(walk.seed))
        replayed = [each for each in walk.takes if differ(each.reaction, other(*each[:2]))]
        assert [take for take, _ in walk.departures(mutant, make)] == replayed, mutant.description
        departing |= {mutant.kind} if replayed else set()
    assert {"input", "result", "set"} <= departing
