"""How many faults a specification's suites and protocols would catch, and which they would not."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from random import Random
from time import monotonic

from certification.engine.bindings.choice import serving_of
from certification.engine.mock.examiner import STRATEGIES, Examiner
from certification.engine.mock.interface_mutants import interface_mutants
from certification.engine.mock.mutants import Mutant, behaviour_of
from certification.engine.mock.protocol_mutants import LONGEST_DEADLINE, Mutator
from certification.engine.mock.random_walks import random_walks
from certification.engine.mock.recordings import Recording
from certification.engine.mock.scores import (
    Fate,
    Judge,
    Measured,
    Measuring,
    Score,
    Strength,
    Unmeasurable,
)
from certification.engine.mock.trials import Bench
from certification.engine.results import Finding
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count, series

MOST_MUTANTS = 300
SNAPSHOT_SECONDS = 0.1


def strength(
    specification: Specification,
    params: Mapping[str, str],
    seed: int = 0,
    most_mutants: int = MOST_MUTANTS,
    whole_runs: bool = False,
) -> Iterator[Measuring | Measured]:
    """Raises `Unmeasurable` or `OptionError`. Closing the generator stops the work.

    With `whole_runs` every audition starts from its first call, which is slower and finds the same.
    """
    if not (specification.protocols or specification.suites):
        raise Unmeasurable(
            "An interface alone has no strength to measure. Add a protocol or a suite."
        )
    measurement = Measurement(specification, params, seed, most_mutants, whole_runs)
    started, told = monotonic(), -SNAPSHOT_SECONDS
    with measurement.bench.host:
        for _ in measurement.work():
            if monotonic() - told >= SNAPSHOT_SECONDS:
                told = monotonic()
                yield measurement.snapshot()
    yield Measured(measurement.result(monotonic() - started))


def mutants_of(specification: Specification) -> list[Mutant]:
    mutators = (Mutator(each, specification.interface) for each in specification.protocols)
    return [*(m for each in mutators for m in each.mutants()), *interface_mutants(specification)]


class Measurement:
    def __init__(
        self,
        specification: Specification,
        params: Mapping[str, str],
        seed: int,
        most: int,
        whole_runs: bool,
    ) -> None:
        self._specification, self._params, self._seed = specification, params, seed
        self._serving = serving_of(specification.interface)
        self._notes: list[str] = []
        self._mutants = self._chosen(most)
        self._examiners: dict[Judge, Examiner] = {}
        self._walks: list[Recording] = []
        self._fates: list[Fate] = []
        self._activity = "Auditioning the mock"
        self._whole_runs = whole_runs
        self.bench = Bench(self._serving, params, seed)

    def work(self) -> Iterator[None]:
        yield
        if self._specification.protocols and (finding := (yield from self._admit("protocol"))):
            raise Unmeasurable(f"The protocol fails its own mock: {finding.message}")
        if self._specification.suites and (yield from self._admit("suites")):
            yield from self._admit_some_cases()
        if not self._examiners:
            raise Unmeasurable(" ".join(self._notes))
        for walk in random_walks(self._specification, self._params, self._serving, self._seed):
            self._walks.append(walk)
            yield
        self._activity = "Auditioning mutants"
        for mutant in self._mutants:
            self._fates.append((yield from self._fate(mutant)))
            yield

    def snapshot(self) -> Measuring:
        caught = sum(bool(each.caught_by) for each in self._fates)
        return Measuring(len(self._fates), len(self._mutants), caught, self._activity)

    def result(self, seconds: float) -> Strength:
        real = [each for each in self._fates if each.differs]
        scores = {j: _score(j in each.caught_by for each in real) for j in self._examiners}
        together = _score(bool(each.caught_by) for each in real)
        return Strength(scores, together, self._fates, self._notes, self._seed, round(seconds, 3))

    def _chosen(self, most: int) -> list[Mutant]:
        specification = self._specification
        found = mutants_of(specification)
        transitions = (t for each in specification.protocols for t in each.transitions)
        if any(max(t.after or 0, t.within or 0) > LONGEST_DEADLINE for t in transitions):
            self._notes.append(f"Deadlines of more than {LONGEST_DEADLINE} s were not mutated.")
        if len(found) <= most:
            return found
        self._notes.append(f"This is a random sample of {most:,} of {len(found):,} mutants.")
        return [found[at] for at in sorted(Random(self._seed).sample(range(len(found)), most))]

    def _admit(
        self, judge: Judge, given: Specification | None = None
    ) -> Generator[None, None, Finding | None]:
        """A judge that fails the right mock would seem to catch every mutant."""
        right = behaviour_of(None, self._specification, self._params, self._seed)
        examiner = Examiner(self.bench, judge, given or self._specification, self._whole_runs)
        outcome = yield from examiner.admit(Recording(right, self._seed))
        if isinstance(outcome, Finding):
            return outcome
        self._examiners[judge] = examiner
        if outcome.verdict != "passed":
            self._notes.append(f"By the {judge}, the right mock is inconclusive: {outcome.summary}")
        return None

    def _admit_some_cases(self) -> Iterator[None]:
        specification, suites, failed = self._specification, [], []
        for suite in specification.suites:
            kept = []
            for case in suite.cases:
                alone = replace(specification, suites=[replace(suite, cases=(case,))])
                right = behaviour_of(None, specification, self._params, self._seed)
                outcome = yield from self.bench.trial(alone, STRATEGIES["suites"], right)
                if isinstance(outcome, Finding):
                    failed.append(f"'{case.name}' ({outcome.message.rstrip('.')})")
                else:
                    kept.append(case)
            suites += [replace(suite, cases=tuple(kept))] * bool(kept)
        if failed:
            cases = count(len(failed), "case")
            self._notes.append(f"Left out, since the mock fails {cases}: {series(failed)}.")
        rest = replace(specification, suites=suites)
        if suites and (finding := (yield from self._admit("suites", rest))):
            self._notes.append(f"The suites are left out, since the mock fails: {finding.message}")

    def _fate(self, mutant: Mutant) -> Generator[None, None, Fate]:
        make = partial(behaviour_of, mutant, self._specification, self._params)
        rulings = {}
        for judge, examiner in self._examiners.items():
            rulings[judge] = yield from examiner.examine(mutant, make)
        differs = any(each.differs for each in rulings.values())
        return Fate(
            mutant.kind,
            mutant.description,
            str(mutant.place),
            differs or any(any(walk.departures(mutant, make)) for walk in self._walks),
            {judge: each.finding for judge, each in rulings.items() if each.finding},
            next((each.doubt for each in rulings.values() if each.doubt), ""),
        )


def _score(catches: Iterable[bool]) -> Score:
    listed = list(catches)
    return Score(sum(listed), len(listed), sum(listed) / len(listed) if listed else 0.0)
