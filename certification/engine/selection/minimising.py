"""The smallest subset of a suite with the same coverage and strength, ordered to fail early."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from certification.engine.selection.covering import by_gain, masks_of, smallest_cover
from certification.engine.selection.profiling import Profile, Profiler
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.model.suite import Case, Suite
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count, series

MOST_CASES = 1_000


@dataclass(frozen=True, slots=True)
class Size:
    cases: int
    calls: int
    covered: int
    mutants_caught: int


@dataclass(frozen=True, slots=True)
class Profiling:
    """A snapshot."""

    done: int
    cases: int


@dataclass(frozen=True, slots=True)
class Minimised:
    """Always the last event. `suite` is native YAML, and `kept` names its cases in their order.

    `positions` places each of them among all the cases of the specification's suites.
    """

    suite: str
    kept: list[str]
    positions: list[int]
    dropped: list[str]
    before: Size
    after: Size
    notes: list[str]


def minimise(
    specification: Specification,
    params: Mapping[str, str],
    *,
    most_calls: int | None = None,
    failed: Collection[str] = (),
    keep_all: bool = False,
    seed: int = 0,
) -> Iterator[Profiling | Minimised]:
    """Calls only the mock. Cases named in `failed` come first; `keep_all` only orders.

    Raises `SpecificationError` or `OptionError`.
    """
    everything = [(suite, case) for suite in specification.suites for case in suite.cases]
    runnable = [(suite, case) for suite, case in everything if case.steps]
    if not 0 < len(runnable) <= MOST_CASES:
        message = f"Give suites with 1 to {MOST_CASES:,} cases that can run, not {len(runnable):,}."
        raise SpecificationError.at(None, message)
    profiler, profiles = Profiler(specification, params, seed), dict[Case, Profile]()
    with profiler.bench.host:
        for suite, case in runnable:
            yield (now := Profiling(len(profiles), len(runnable)))
            profiles[case] = Profile()
            yield from (now for _ in profiler.fill(profiles[case], suite, case))
    ordered, notes = _chosen(profiles, failed, keep_all)
    kept = _within(ordered, most_calls)
    if len(kept) < len(ordered):
        lost = count(len(ordered) - len(kept), "needed case")
        notes.append(f"The limit of {count(most_calls or 0, 'call')} left out {lost}.")
    cases = [case for _, case in everything]
    yield Minimised(
        suite_yaml(_merged(specification.suites, kept)),
        [each.name for each in kept],
        [cases.index(each) for each in kept],
        [each.name for each in cases if each not in kept],
        _size(profiles, list(profiles)),
        _size(profiles, kept),
        notes,
    )


def _chosen(
    profiles: dict[Case, Profile], failed: Collection[str], keep_all: bool
) -> tuple[list[Case], list[str]]:
    cases = list(profiles)
    # Cases that hand values to one another all stay, in their order.
    linked = [i for i, each in enumerate(cases) if each.takes or each.gives]
    first = [i for i, each in enumerate(cases) if each.name in failed and i not in linked] + linked
    items: list[set[Hashable]] = [{*each.covered, *each.caught} for each in profiles.values()]
    masks, costs, covered = masks_of(items), [len(each.steps) for each in cases], 0
    for index in first:
        covered |= masks[index]
    needed, is_least = smallest_cover([each & ~covered for each in masks], costs)
    rest = [i for i in (range(len(cases)) if keep_all else needed) if i not in first]
    order = [*first, *(index for index, _ in by_gain(masks, costs, rest, covered))]
    notes = ["The search was cut short, so a smaller subset may exist."] * (not is_least)
    if unknown := series(f"'{c.name}'" for c, each in profiles.items() if not each.is_measured):
        notes.append(
            f"The mock cannot show the strength of {unknown}, so only copies were dropped."
        )
    return [cases[index] for index in order], notes


def _within(cases: list[Case], most_calls: int | None) -> list[Case]:
    kept: list[Case] = []
    for case in cases:
        calls = sum(len(each.steps) for each in (*kept, case))
        is_fed = set(case.takes) <= {name for each in kept for name in each.gives}
        if most_calls is None or (calls <= most_calls and is_fed):
            kept.append(case)
    if not kept:
        raise SpecificationError.at(None, f"No case fits into {count(most_calls or 0, 'call')}.")
    return kept


def _merged(suites: list[Suite], cases: list[Case]) -> Suite:
    soft = {name: fields for each in suites for name, fields in each.soft.items()}
    name = series(each.name for each in suites)
    return replace(suites[0], name=name, cases=tuple(cases), soft=soft)


def _size(profiles: dict[Case, Profile], cases: list[Case]) -> Size:
    return Size(
        len(cases),
        sum(len(each.steps) for each in cases),
        len({item for each in cases for item in profiles[each].covered}),
        len({mutant for each in cases for mutant in profiles[each].caught}),
    )
