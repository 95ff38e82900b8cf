"""Settles by behaviour which wrappers pass the reduced suite, in as few calls as it can."""

from collections.abc import Generator, Iterator
from itertools import islice, product
from math import prod
from typing import TypeAlias

from certification.engine.selection.matching import Match
from certification.engine.selection.results import Row, Trying
from certification.engine.selection.trials import Ruling, Trials
from certification.engine.selection.wrappers import Mapping, Wrapper, mappings_of
from registry.descriptions.expressions.nodes import Constant
from registry.descriptions.model.suite import Case

# For each required operation, each of its candidates with the mappings to it.
Mappings: TypeAlias = dict[str, dict[str, list[Mapping]]]
Pick: TypeAlias = tuple[str, ...]  # a candidate for each operation of a group
Owners: TypeAlias = dict[str, set[str]]  # of a candidate, the required operations that it is for

MOST_PICKS = 20_000
MOST_ROWS = 256
SMALL_TABLE = 12  # calls in all, within which the gaps that dropping leaves are filled


def mappings_for(matches: dict[str, list[Match]]) -> Mappings:
    return {
        name: {each.offered.name: list(mappings_of(each)) for each in found}
        for name, found in matches.items()
    }


def likeliest(mappings: Mappings) -> Wrapper:
    return {name: next(iter(each.values()))[0] for name, each in mappings.items() if each}


class Record:
    """The rulings so far, each under the mappings of just the steps that it rests on."""

    def __init__(self, trials: Trials, default: Wrapper) -> None:
        self.trials, self.default = trials, default
        self._rulings: dict[tuple[Case, tuple[Mapping, ...]], Ruling] = {}

    def noted(self, case: Case, wrapper: Wrapper) -> Ruling | None:
        """`wrapper` may be partial."""
        mappings: tuple[Mapping, ...] = ()
        for step in case.steps:
            if step.call not in wrapper:
                break
            mappings += (wrapper[step.call],)
            if ruling := self._rulings.get((case, mappings)):
                return ruling
        return None

    def known(self, case: Case, wrapper: Wrapper) -> Ruling | None:
        if ruling := self.noted(case, wrapper):
            return ruling
        ruling = self.trials.recall(case, wrapper)
        return ruling and self._note(case, wrapper, ruling)

    def ruling(self, case: Case, wrapper: Wrapper) -> Generator[Trying, None, Ruling]:
        if ruling := self.noted(case, wrapper):
            return ruling
        return self._note(case, wrapper, (yield from self.trials.play(case, wrapper)))

    def _note(self, case: Case, wrapper: Wrapper, ruling: Ruling) -> Ruling:
        self._rulings[case, tuple(wrapper[s.call] for s in case.steps[: ruling.steps])] = ruling
        return ruling


class Group:
    """Open operations that share cases, and so are settled together."""

    def __init__(self, mappings: Mappings, cases: list[Case], record: Record) -> None:
        called = dict.fromkeys(step.call for case in cases for step in case.steps)
        self.mappings = {name: mappings[name] for name in called if name in mappings}
        self.cases, self._record = sorted(cases, key=lambda each: -_variety(each)), record
        self._fixed = {name: record.default[name] for name in called if name not in mappings}
        self.is_whole = prod(map(len, self.mappings.values())) <= MOST_PICKS
        self.passed: dict[Pick, Wrapper] = {}
        self.stopped: dict[Pick, Ruling] = {}

    def settle_likeliest(self) -> Iterator[Trying]:
        """Tries each choice of operations in the likeliest order of its values."""
        for pick in self._picks():
            yield from self._try(pick, 1)

    def settle_rest(self, owners: Owners) -> Iterator[Trying]:
        """Once one has passed, another operation's own match gets no further orders."""
        for pick in self._picks():
            is_taken = any(owners.get(p, {n}) - {n} for n, p in self._rivals_in(pick))
            if pick not in self.passed and not is_taken:
                yield from self._try(pick, None)

    def _picks(self) -> Iterator[Pick]:
        return islice(product(*self.mappings.values()), MOST_PICKS)

    def _rivals_in(self, pick: Pick) -> list[tuple[str, str]]:
        winner = next(iter(self.passed), pick)
        return [(n, p) for n, p, won in zip(self.mappings, pick, winner, strict=True) if p != won]

    def _try(self, pick: Pick, most_orders: int | None) -> Iterator[Trying]:
        setbacks: list[Ruling] = []
        for wrapper in self._orders(pick, self._fixed, setbacks, most_orders):
            if (setback := (yield from self._first_setback(wrapper))) is None:
                self.passed[pick] = wrapper
                self.stopped.pop(pick, None)
                return
            setbacks.append(setback)
        self.stopped[pick] = min(setbacks, key=lambda r: (r.outcome == "missed", r.is_sure))

    def wrapper_for(self, operations: dict[str, str]) -> Wrapper:
        """With the order of parameters that passed, or else the likeliest."""
        pick = tuple(operations.get(name, next(iter(e))) for name, e in self.mappings.items())
        first = {
            name: self.mappings[name][p][0] for name, p in zip(self.mappings, pick, strict=True)
        }
        return self.passed.get(pick) or self._fixed | first

    def twins(self, name: str, wrapper: Wrapper) -> list[Mapping]:
        """The orders of one operation's values that are known to pass as well as this one."""
        return [
            each
            for each in self.mappings[name][wrapper[name].operation]
            if all(_passes(self._record.known(case, wrapper | {name: each})) for case in self.cases)
        ]

    def _orders(
        self, pick: Pick, begun: Wrapper, setbacks: list[Ruling], most: int | None
    ) -> Iterator[Wrapper]:
        """Depth first, so that one miss drops every wrapper that begins alike."""
        noted = (self._record.noted(case, begun) for case in self.cases)
        if setback := next((each for each in noted if each and not _passes(each)), None):
            setbacks.append(setback)
            return
        left = [pair for pair in zip(self.mappings, pick, strict=True) if pair[0] not in begun]
        if not left:
            yield begun
            return
        name, operation = left[0]
        for mapping in self.mappings[name][operation][:most]:
            yield from self._orders(pick, begun | {name: mapping}, setbacks, most)

    def _first_setback(self, wrapper: Wrapper) -> Generator[Trying, None, Ruling | None]:
        for case in self.cases:
            if (ruling := self._record.known(case, wrapper)) and not _passes(ruling):
                return ruling
        for case in self.cases:
            if not _passes(ruling := (yield from self._record.ruling(case, wrapper))):
                return ruling
        return None


def groups_of(mappings: Mappings, cases: list[Case], record: Record) -> list[Group]:
    """`mappings` has the open operations only."""
    clusters: list[set[str]] = []
    for case in cases:
        names = {step.call for step in case.steps} & mappings.keys()
        touched = [each for each in clusters if each & names]
        clusters = [*(e for e in clusters if e not in touched), names.union(*touched)]
    return [
        Group(mappings, [c for c in cases if any(s.call in names for s in c.steps)], record)
        for names in clusters
        if names
    ]


def table_of(
    conflicts: Mappings, groups: list[Group], record: Record, whole: bool
) -> Generator[Trying, None, list[Row]]:
    """Passes per wrapper. Dropping leaves gaps, which cost further calls to fill."""
    picks = _picks(conflicts, groups)
    wrappers = [
        record.default | {n: m for g in groups for n, m in g.wrapper_for(p).items()} for p in picks
    ]
    cases = [c for g in groups for c in g.cases if any(s.call in conflicts for s in c.steps)]
    gaps = {
        (case, *(wrapper[step.call] for step in case.steps)): (case, wrapper)
        for wrapper in wrappers
        for case in cases
        if not record.known(case, wrapper)
    }
    is_small = record.trials.stage.calls + len(gaps) <= SMALL_TABLE
    if whole or (is_small and not any(case.steps[1:] for case in cases)):
        for case, wrapper in gaps.values():
            yield from record.ruling(case, wrapper)
    rows = []
    for pick, wrapper in zip(picks, wrappers, strict=True):
        outcomes = [ruling.outcome for case in cases if (ruling := record.known(case, wrapper))]
        passed, failed = outcomes.count("passed"), outcomes.count("missed")
        rows.append(Row(pick, passed, failed, len(cases) - passed - failed))
    return rows if cases else []


def _picks(conflicts: Mappings, groups: list[Group]) -> list[dict[str, str]]:
    """A table that is cut short still has its winner."""
    all_picks = islice(product(*conflicts.values()), MOST_ROWS)
    picks = [dict(zip(conflicts, each, strict=True)) for each in all_picks]
    winners = (wrapper for group in groups for wrapper in islice(group.passed.values(), 1))
    best = picks[0] | {
        n: m.operation for each in winners for n, m in each.items() if n in conflicts
    }
    return picks if best in picks else [best, *picks[:-1]]


def _passes(ruling: Ruling | None) -> bool:
    return ruling is not None and ruling.outcome == "passed"


def _variety(case: Case) -> int:
    """Unequal values other than 0 and 1 are the likeliest to draw a miss at once."""
    inputs = case.steps[0].inputs.values()
    return len(
        {str(each) for each in inputs if isinstance(each, Constant) and each.value not in (0, 1)}
    )
