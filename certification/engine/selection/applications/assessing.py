"""The four steps that decide whether a candidate suits a component."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from certification.engine.conversations.turns import Turn, steps_of
from certification.engine.events import Progressed
from certification.engine.options import Options
from certification.engine.results import Step, Verdict
from certification.engine.run import ATTEMPTS, Run
from certification.engine.running.budget import Budget
from certification.engine.running.errand import Task
from certification.engine.running.stage import Stage
from certification.engine.selection.adapted import AdaptedBinding, adapted_stage
from certification.engine.selection.applications.boundaries import boundary_tasks
from certification.engine.selection.applications.guessing import Guesses, borne_out
from certification.engine.selection.applications.journeys import Journey
from certification.engine.selection.applications.model import Application
from certification.engine.selection.applications.partners import Counterparts, Partner
from certification.engine.selection.applications.paths import (
    Path,
    Visit,
    component_paths,
    graph_paths,
    told,
)
from certification.engine.selection.applications.results import (
    Assessed,
    Assessing,
    Assessment,
    Played,
)
from certification.engine.selection.applications.walking import Walk
from certification.engine.selection.examples import read_examples
from certification.engine.selection.results import Selected
from certification.engine.selection.selecting import select
from certification.engine.verdicts.verdict import report
from registry.descriptions.model.interface import Interface
from registry.descriptions.wording import count, series

SUITABLE = "It passed all four steps."
# Why a candidate goes no further, with the calls that show it.
Stop = tuple[Verdict, str, list[Step]]


def assess(
    application: Application,
    component: str,
    candidate: Interface,
    options: Options,
    partners: dict[str, Partner] | None = None,
) -> Iterator[Assessing | Assessed]:
    """Raises `OptionError` or `SpecificationError` before any call. Closing it stops the work."""
    required = application.components[component].specification
    paths = [each for each in graph_paths(application) if _visits(each, component)]
    for event in select(read_examples(required), candidate, options, trusts_names=True):
        if isinstance(event, Selected):
            selection, possible = event.selection, event.possible
        else:
            yield Assessing(1, event.calls, event.activity)
    matched = Assessment(component, selection.verdict, 1, selection.summary, selection)
    if selection.verdict == "failed" or not all(possible.values()):
        yield Assessed(replace(matched, calls=selection.calls))
        return
    options = replace(options, strategies=("suite", "disciplined"))
    suites = [replace(s, cases=tuple(c for c in s.cases if c.is_plain)) for s in required.suites]
    required, guesses, calls = replace(required, suites=suites), Guesses(possible), selection.calls
    for wrapper in guesses:
        stage, binding = adapted_stage(required, candidate, wrapper, options)
        stage.calls = calls
        with (
            closing(stage.scheduler),
            Counterparts(application, partners or {}, options.seed) as counterparts,
        ):
            steps = Steps(stage, binding, application, component, counterparts)
            found = yield from steps.taken(matched, paths)
        if found.verdict == "passed":
            notes = [*found.notes, *guesses.caveats(wrapper)]
            yield Assessed(replace(found, selection=borne_out(selection, wrapper), notes=notes))
            return
        calls = stage.calls
        guesses.rule_out(wrapper, () if stage.halted else steps.called, found)
    yield Assessed(replace(guesses.outcome(stage.side_by_side), calls=calls))


def _visits(path: Path, component: str) -> bool:
    return any(isinstance(each, Visit) and each.component.name == component for each in path)


class Steps(Run):
    """Steps 2 to 4 are the phases of one run, so each finding is confirmed as in an audition."""

    def __init__(
        self,
        stage: Stage,
        binding: AdaptedBinding,
        application: Application,
        name: str,
        counterparts: Counterparts,
    ) -> None:
        super().__init__(stage)
        self._binding, self._application, self._name, self._counterparts = (
            binding,
            application,
            name,
            counterparts,
        )
        self.called: set[str] = set()  # the operations on which a stop rests
        self._step = 1
        self._cases: list[Played] = []
        self._notes: list[str] = []

    def taken(
        self, matched: Assessment, paths: list[Path]
    ) -> Generator[Assessing, None, Assessment]:
        stop = None
        for work in (self._boundaries(), self._component(), self._graph(paths)):
            self._step += 1
            if stop := (yield from work):
                break
        verdict, reason, story = stop or ("passed", SUITABLE, [])
        self.called = {each.operation for each in story}
        tallies, masked = self.stage.tallies.values(), self.stage.signer.masked_text
        return replace(
            matched,
            verdict=verdict,
            step=self._step,
            reason=self._counterparts.masked(masked(reason)),
            story=self._lines(story),
            cases=self._cases,
            calls=self.stage.calls,
            seconds=round(
                sum(e.seconds for e in tallies) / max(sum(e.calls for e in tallies), 1), 6
            ),
            notes=self._notes,
        )

    def _boundaries(self) -> Generator[Assessing, None, Stop | None]:
        turns: list[Turn] = []
        yield from self._do(boundary_tasks(self.stage, self._binding, turns))
        for turn in turns:
            self._keep(turn.intent.operation.name, [turn])
        return self._stop(is_strict=not self.stage.may_call)

    def _component(self) -> Generator[Assessing, None, Stop | None]:
        visits = component_paths(self._application, self._name)
        walks = [Walk(each.edges) for each in visits]
        yield from self._do(e.task(self.stage, "Walking its paths", n) for n, e in enumerate(walks))
        for visit, walk in zip(visits, walks, strict=True):
            if walk.is_done:
                self._keep(told((visit,)), walk.turns)
        self._note_untaken(
            sum(not (each.is_done or each.went_wrong) for each in walks), "component"
        )
        # Bounded paths may not reach every transition, and a verdict needs them all.
        for attempt in range(1, ATTEMPTS):
            if not self.stage.findings.musts:
                yield from self._do(self.programme.required(attempt))
        return self._stop(is_strict=True)

    def _graph(self, paths: list[Path]) -> Generator[Assessing, None, Stop | None]:
        journeys = yield from self._travel(paths)
        if late := [each for each in journeys if each.is_late]:
            # One slow moment proves nothing, and our own calls side by side may have caused it.
            journeys = [each for each in journeys if not each.is_late]
            for each in late:
                journeys += yield from self._travel([each.path])
                if journeys[-1].breach:
                    break
        for each in (each for each in journeys if each.is_done):
            self._keep(told(each.path), each.turns)
        self._note_untaken(sum(each.is_astray and not each.doubt for each in journeys), "graph")
        if mocked := series(self._counterparts.mocked):
            self._notes.append(f"A mock stood in for {mocked}.")
        return self._ruling_on(journeys)

    def _ruling_on(self, journeys: list[Journey]) -> Stop | None:
        if broken := next((each for each in journeys if each.breach), None):
            return "failed", broken.breach, steps_of(broken.turns)
        if stop := self._stop(is_strict=True):
            return stop
        if unsure := next((each for each in journeys if each.doubt), None):
            return "inconclusive", unsure.doubt, steps_of(unsure.turns)
        is_tried = any(each.is_done for each in journeys)
        return None if is_tried else ("inconclusive", "No path of the graph could be taken.", [])

    def _travel(self, paths: list[Path]) -> Generator[Assessing, None, list[Journey]]:
        """In waves: every journey's next visit, those to one component side by side."""
        journeys = [Journey(self._application, self._name, each) for each in paths]
        while wave := [(each, *visit) for each in journeys if (visit := each.next_visit())]:
            for name in dict.fromkeys(name for _, name, _ in wave):
                yield from self._visit(name, [walk for _, at, walk in wave if at == name])
            for journey, name, walk in wave:
                if name != self._name and walk.went_wrong and journey.handed_on(walk):
                    journey.breach = self._misfit(name, walk)
                journey.visited(name, walk)
        return journeys

    def _visit(self, name: str, walks: list[Walk]) -> Iterator[Assessing]:
        stage = self.stage if name == self._name else self._counterparts.stage(name)
        tasks = (each.task(stage, f"Visiting {name}", n) for n, each in enumerate(walks))
        if stage is self.stage:
            yield from self._do(tasks)
            return
        stage.scheduler.overlaps, stage.scheduler.lanes = stage.side_by_side, stage.lanes
        for _ in stage.scheduler.run(Budget(stage).beyond(tasks)):
            yield Assessing(self._step, self.stage.calls, f"Visiting {name}")

    def _misfit(self, name: str, walk: Walk) -> str:
        """How a value that came from the candidate breaks the next component's schema."""
        if not walk.turns:
            return ""
        intent = walk.turns[-1].intent
        breach = self._counterparts.stage(name).binding.breach(intent.operation, intent.inputs)
        return breach and f"Its answer cannot be passed on to {name}: {breach.rstrip('.')}."

    def _do(self, tasks: Iterable[Task]) -> Iterator[Assessing]:
        yield Assessing(self._step, self.stage.calls, self.budget.activity)
        for event in self.phase(self.budget.beyond(tasks)):
            if isinstance(event, Progressed):
                yield Assessing(self._step, event.calls, event.activity)

    def _stop(self, is_strict: bool) -> Stop | None:
        """With `is_strict`, all that an audition needs must have been verified by now."""
        if not (is_strict or self.stage.findings.musts):
            return None
        found = report(self.stage, self.budget.elapsed)
        if found.verdict == "passed":
            return None
        causes = found.findings if found.verdict == "failed" else found.doubts
        return found.verdict, found.summary, causes[0].steps if causes else []

    def _keep(self, name: str, turns: list[Turn]) -> None:
        self._cases.append(Played(self._step, name, self._lines(steps_of(turns))))

    def _lines(self, steps: list[Step]) -> list[str]:
        lines = (f"{each.call} -> {each.outcome}" for each in steps)
        return [self._counterparts.masked(self.stage.signer.masked_text(each)) for each in lines]

    def _note_untaken(self, paths: int, whose: str) -> None:
        if paths:
            cause = "a guard, or a rightful answer, led elsewhere"
            self._notes.append(f"Not taken: {count(paths, 'path')} of the {whose}, as {cause}.")
