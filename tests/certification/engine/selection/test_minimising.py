from itertools import combinations
from random import Random

from certification.engine.selection.covering import masks_of, smallest_cover
from certification.engine.selection.minimising import minimise
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.certification.engine.selection.services import api

SUITE = """
suite: Sums
cases:
  - {case: weak, steps: [{call: sum, inputs: {a: 1, b: 2}}]}
  - {case: refused, requirement: R1, steps: [{call: sum, inputs: {a: -1, b: 2}, fault: 400}]}
  - {case: loose, steps: [{call: sum, inputs: {a: 2, b: 2}, expect: [result.n > 0]}]}
  - {case: strong, steps: [{call: sum, inputs: {a: 3, b: 4}, expect: [result.n = 7]}]}
  - {case: again, steps: [{call: sum, inputs: {a: 3, b: 4}, expect: [result.n = 7]}]}
"""
API = api({"sum": ({"a": "integer", "b": "integer"}, {"n": "integer"})}).files


def specification(suite):
    return read_specification(Bundle([*API.items(), ("sums.yaml", suite.encode())]))


def minimised(**wishes):
    return list(minimise(specification(SUITE), {}, **wishes))[-1]


def test_what_adds_neither_coverage_nor_strength_is_dropped():
    found = minimised()
    assert found.kept == ["strong", "refused"]
    assert found.after.mutants_caught == found.before.mutants_caught > 0
    assert found.after.covered == found.before.covered
    assert [each.name for each in specification(found.suite).suites[0].cases] == found.kept


def test_operations_that_no_case_calls_do_not_crowd_out_the_mutants_that_count():
    sum_of_two = ({"a": "integer", "b": "integer"}, {"n": "integer"})
    wide = api({"sum": sum_of_two} | {f"other{n}": sum_of_two for n in range(300)}).files
    bundle = Bundle([*wide.items(), ("sums.yaml", SUITE.encode())])
    found = list(minimise(read_specification(bundle), {}))[-1]
    assert found.after.mutants_caught == minimised().after.mutants_caught


def test_a_quota_keeps_the_most_telling_and_what_failed_comes_first():
    assert minimised(most_calls=1).kept == ["strong"]
    assert minimised(failed=["weak"], keep_all=True).kept[:3] == ["weak", "strong", "refused"]


def test_the_cover_is_the_smallest_there_is():
    random = Random(1)
    for _ in range(40):
        sets = [set(random.sample(range(12), random.randint(1, 5))) for _ in range(9)]
        chosen, is_least = smallest_cover(masks_of(sets), [1] * 9)
        whole = set().union(*sets)
        assert is_least
        assert set().union(*(sets[each] for each in chosen)) == whole
        assert all(set().union(*each) != whole for each in combinations(sets, len(chosen) - 1))
