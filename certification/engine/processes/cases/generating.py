"""Makes cases. What each expects is what the process does today, with its partners isolated."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from certification.engine.processes.analysis.boundaries import boundary_runs
from certification.engine.processes.analysis.covering import Coverer, fewest, length
from certification.engine.processes.analysis.exploring import Explorer
from certification.engine.processes.analysis.paths import (
    MOST_PATHS,
    ROUNDS,
    check_ids,
    conditions_of,
    list_paths,
    reach_of,
)
from certification.engine.processes.analysis.scouting import Plan, Run
from certification.engine.processes.cases.judging import played
from certification.engine.processes.cases.model import Behaviour, Case, Rules, Step
from certification.engine.processes.messages import overlaid, usual
from certification.engine.processes.partners import Partners
from certification.engine.values.injection import KINDS, PHRASES, Injection, Kind
from registry.descriptions.formats.bpel.changes import changes, fingerprint
from registry.descriptions.formats.bpel.model import Invoke, Process
from registry.descriptions.problems import SpecificationError
from registry.descriptions.values.shapes import Fields
from registry.descriptions.wording import clipped, series

DELAY = 86_400
LONGEST_ABOUT = 600


class Generator:
    """Its methods share one exploration, so later ones cost little."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self._explorer = Explorer(process)
        self._coverer = Coverer(self._explorer)
        self._isolated = Partners(process)
        self._artefacts = {
            "process": process.file.rpartition("/")[2],
            "digest": fingerprint(process),
        }

    @cached_property
    def _runs(self) -> list[Run]:
        self._coverer.cover()
        return self._explorer.runs.copy()

    @property
    def reach(self) -> dict[str, dict[str, list[str]]]:
        _ = self._runs
        return reach_of(self._coverer)

    def for_paths(self, rounds: int = ROUNDS, most: int = MOST_PATHS) -> list[Case]:
        """One for each path, and more for any branch that lies beyond the bounds."""
        runs = list_paths(self._explorer, rounds, most).runs
        left = set(self._coverer.targets).difference(*(each.covered for each in runs))
        return self._numbered("path", 5, runs + fewest(self._runs, left))

    def for_branches(self) -> list[Case]:
        """Few and short ones that reach every branch, and every declared fault of a partner."""
        faults = {each for run in self._runs for each in run.path if ":fault " in each}
        return self._numbered("branches", 2, fewest(self._runs, {*self._coverer.targets, *faults}))

    def for_boundaries(self) -> list[Case]:
        """These catch a threshold that a later version moves."""
        _ = self._runs
        found: dict[str, tuple[str, Run]] = {}
        for phrase, run in boundary_runs(self._explorer):
            found.setdefault(repr([each.as_data() for each in run.steps]), (phrase, run))
        numbered = enumerate(found.values(), 1)
        return [self._case(f"boundary {n}", 3, run, about) for n, (about, run) in numbered]

    def without_optional_fields(self) -> list[Case]:
        run = self._explorer.run(Plan(is_sparse=True), repairs=0)
        about = "Every message has only the fields that its schema requires."
        case = self._case("least messages", 2, run, about)
        return [replace(case, level="should")] * (run.steps != self._explorer.first.steps)

    def through(self, ids: Collection[str]) -> list[Case]:
        """One that passes all of these activities or branches."""
        check_ids(self.process, ids)
        if self._coverer.rules_out(ids):
            raise SpecificationError.at(None, f"No path can pass {series(ids)}.")
        if (run := self._coverer.through(ids)) is None:
            message = f"No path through {series(ids)} was found, though there may be one."
            raise SpecificationError.at(None, message)
        case = self._case(f"through {series(ids)}", 3, run, _about(run))
        return [replace(case, rules=Rules(needs=list(ids)))]

    def for_changes(self, earlier: Process) -> list[Case]:
        """Cases for what is new or changed since an earlier version, with each branch there."""
        found = changes(earlier, self.process)
        touched = {*found["added"], *found["changed"]}
        touched |= {key for key, owner in self.process.branches.items() if owner.id in touched}
        return self._numbered("change", 3, fewest(self._runs, touched))

    def for_partners(self) -> list[Case]:
        """One call to each operation that the process uses, for a live or mocked partner."""
        ports = {each.request.name: each.request for each in self.process.invokes}
        steps = (Step("call", name, usual(port.form)) for name, port in ports.items())
        return [Case(f"partner {e.operation}", 1, [e], artefacts=self._artefacts) for e in steps]

    def for_injection(
        self,
        invokes: Collection[str] = (),
        kinds: Iterable[Kind] = KINDS,
        seconds: float = DELAY,
        variant: int = 0,
        values: Mapping[str, Fields] | None = None,
    ) -> list[Case]:
        """Each fault at each of these invokes, or at all. `values` are wrong data, by invoke."""
        check_ids(self.process, invokes)
        for each in invokes:
            if not isinstance(self.process.activities.get(each), Invoke):
                known = series(invoke.id for invoke in self.process.invokes) or "none"
                raise SpecificationError.at(None, f"'{each}' is no invoke. The invokes: {known}.")
        injections = [
            Injection(k, seconds * (k == "delay"), variant * (k in KINDS[2:])) for k in kinds
        ]
        chosen = (each for each in self.process.invokes if not invokes or each.id in invokes)
        wrong = values or {}
        return [c for each in chosen for c in self._injected(each, injections, wrong.get(each.id))]

    def _injected(
        self, invoke: Invoke, injections: list[Injection], wrong: Fields | None
    ) -> Iterator[Case]:
        """On the shortest run that otherwise goes well."""
        runs = [each for each in self._runs if invoke.id in each.answers]
        if not runs:
            return
        run = min(runs, key=lambda each: (each.outcome != "completed", _upsets(each), length(each)))
        index, steps = run.answers[invoke.id], run.steps
        for each in (
            injections if invoke.response else (e for e in injections if e.kind in KINDS[:2])
        ):
            step = replace(steps[index], injection=each, at=invoke.id, fault="")
            if each.kind == "wrong-data" and wrong:
                step = replace(step, injection=None, values=overlaid(step.values, wrong))
            about = f"At {invoke.id}, {PHRASES[each.kind]}."
            changed = [*steps[:index], step, *steps[index + 1 :]]
            case = self._case(f"{each.kind} at {invoke.id}", 4, replace(run, steps=changed), about)
            yield replace(case, level="should", rules=Rules(needs=[invoke.id]))

    def _numbered(self, word: str, kind: int, runs: list[Run]) -> list[Case]:
        cases = [self._case(f"{word} {n}", kind, e, _about(e)) for n, e in enumerate(runs, 1)]
        for case, run in zip(cases, runs, strict=True):
            case.expected.path = list(run.path)  # so that running it checks the analysis
        return cases

    def _case(self, name: str, kind: int, run: Run, about: str) -> Case:
        case = Case(name, kind, run.steps, Behaviour(run.outcome), about)
        case.artefacts = dict(self._artefacts)
        case.level = "should" if run.is_provoked else "must"
        case.expected = played(case, self._isolated).behaviour
        return case


def _upsets(run: Run) -> int:
    return sum(bool(each.fault or each.injection) for each in run.steps)


def _about(run: Run) -> str:
    return clipped("; ".join(conditions_of(run) or run.path), LONGEST_ABOUT)
