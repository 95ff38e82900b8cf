"""Reaches every branch and activity that can be reached, without listing the paths."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import reduce

from certification.engine.processes.analysis.exploring import Explorer
from certification.engine.processes.analysis.scouting import Run
from certification.engine.processes.analysis.terms import TRUE, both
from registry.descriptions.formats.bpel.model import Loop, Scope

MOST_TRIES = 4  # for one branch, straight from a run that passes it
MOST_DETOURS = 300
MOST_DETOUR_FORKS = 4_000  # long runs cost more, so fewer of them are made
MOST_ROUNDS = 25

Turn = tuple[Run, int, int]


class Coverer:
    """`dead` holds the ids of the branches and activities that are proved out of reach."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.process = explorer, explorer.process
        self.targets = [*self.process.activities, *self.process.branches]
        self.dead: set[str] = set()
        self._tried: set[int] = set()
        self._tries: Counter[str] = Counter()
        self._missed: dict[str, Turn] = {}
        self._read = 0

    @property
    def open(self) -> list[str]:
        reached = self.explorer.covered
        return [each for each in self.targets if each not in reached and each not in self.dead]

    def cover(self) -> None:
        explorer = self.explorer
        self._go_straight()
        for target in self.open:
            if explorer.solver.is_impossible([explorer.survey.reach[target]]):
                self.dead.add(target)
        for target in self.open:
            if target not in explorer.covered:
                self._steer([target])
                self._go_straight()
        for lead, turn in list(self._missed.items()):
            if lead in self.open:
                explorer.guess(*turn)
                self._go_straight()
        self._detour(lambda: not self.open)

    def through(self, ids: Collection[str]) -> Run | None:
        """The shortest run found that passes all of these."""

        def fitting() -> list[Run]:
            return [each for each in self.explorer.runs if each.covered.issuperset(ids)]

        if not fitting():
            self._steer(ids)
        if not fitting():
            self.cover()
            self._detour(lambda: bool(fitting()))
        return min(fitting(), key=length, default=None)

    def rules_out(self, ids: Collection[str]) -> bool:
        """What may happen more than once can take another branch each time."""
        process, reach = self.process, self.explorer.survey.reach
        owners = {each: process.branches.get(each) or process.activities[each] for each in ids}
        once = [
            reach[key]
            for key, owner in owners.items()
            if not any(map(_repeats, [*process.around(owner), owner]))
        ]
        groups = [once, *([reach[each]] for each in ids)]
        return any(map(self.explorer.solver.is_impossible, groups))

    def _turns(self, run: Run) -> Iterator[Turn]:
        mark = 0
        for index, fork in enumerate(run.forks):
            for way, lead in enumerate(fork.leads) if fork.round < MOST_ROUNDS else ():
                if way != fork.taken and hash((mark, lead)) not in self._tried:
                    yield run, index, way
            mark = hash((mark, run.turns[index]))

    def _take(self, run: Run, index: int, way: int) -> Run | None:
        mark = reduce(lambda mark, turn: hash((mark, turn)), run.turns[:index], 0)
        lead = run.forks[index].leads[way]
        self._tried.add(hash((mark, lead)))
        self._tries[lead] += 1
        found = self.explorer.turn(run, index, way)
        if found == "undecided":
            self._missed.setdefault(lead, (run, index, way))
        return found if isinstance(found, Run) else None

    def _go_straight(self) -> None:
        """The newest run goes on first, so that one run gathers many new branches."""
        runs = self.explorer.runs
        waiting: list[Iterator[Turn]] = []
        while waiting or self._read < len(runs):
            waiting += map(self._turns, runs[self._read :])
            self._read = len(runs)
            if turn := next(filter(self._is_promising, waiting[-1]), None):
                self._take(*turn)
            else:
                waiting.pop()

    def _is_promising(self, turn: Turn) -> bool:
        run, index, way = turn
        fork = run.forks[index]
        if way >= fork.major or (fork.term and not fork.term.keys):
            return False
        lead = fork.leads[way]
        if lead not in self.process.branches:  # a partner's answer
            return not self._tries[lead] and lead not in self.explorer.covered
        return self._tries[lead] < MOST_TRIES and not self.explorer.covered.issuperset(
            self.ahead(lead)
        )

    def ahead(self, lead: str) -> list[str]:
        """The way past one condition of an `if` leads to all its later arms."""
        owner = self.process.branches.get(lead)
        ids = [each.id for each in owner.arms] if owner and owner.kind == "if" else []
        return ids[ids.index(lead) :] if lead in ids[1:] else [lead]

    def _steer(self, ids: Collection[str]) -> None:
        """Follows one solution of the survey's conditions, a fork at a time."""
        explorer, reach = self.explorer, self.explorer.survey.reach
        wished = explorer.solver.witness(reduce(both, (reach[each] for each in ids), TRUE), reach)
        if wished is None:
            return
        # Of equals the newest, or each arm of a long switch would be sought past all earlier ones.
        run, index = max(reversed(explorer.runs), key=lambda each: len(each.covered & wished)), 0
        while index < len(run.forks) and not run.covered.issuperset(ids):
            fork = run.forks[index]
            ways = [n for n, lead in enumerate(fork.leads) if lead in wished]
            if fork.kind == "test":
                ways = [int(1 in ways)] if self.process.branches[fork.leads[1]].id in wished else []
            if ways and fork.taken not in ways and not fork.round:
                run = self._take(run, index, ways[0]) or run
            index += 1

    def _detour(self, is_done: Callable[[], bool]) -> None:
        """Tries what leads to nothing new by itself: failures, other orders, further rounds."""
        turns: dict[str, list[Turn]] = {}
        read, before = 0, len(self.explorer.runs)
        for _ in range(MOST_DETOURS):
            spent = sum(len(each.forks) for each in self.explorer.runs[before:])
            if is_done() or spent > MOST_DETOUR_FORKS:
                return
            for run in self.explorer.runs[read:]:
                for turn in self._turns(run):
                    fork = run.forks[turn[1]]
                    if not fork.term or fork.term.keys:
                        turns.setdefault(fork.leads[turn[2]], []).append(turn)
            read = len(self.explorer.runs)
            if not (left := [lead for lead, found in turns.items() if found]):
                return
            lead = min(left, key=self._tries.__getitem__)
            self._take(*turns[lead].pop(-(self._tries[lead] % 2)))
            self._go_straight()


def _repeats(activity: object) -> bool:
    return isinstance(activity, Loop) or bool(isinstance(activity, Scope) and activity.events)


def length(run: Run) -> tuple[int, int]:
    return len(run.steps), len(run.path)


def fewest(runs: list[Run], wanted: Collection[str]) -> list[Run]:
    """A small set of short runs that reaches as much of `wanted` as all of them do."""
    left = {each for run in runs for each in run.covered if each in wanted}
    chosen, short_first = (
        [],
        sorted(runs, key=lambda each: (each.outcome == "overran", each.is_provoked, length(each))),
    )
    while left:
        chosen.append(max(short_first, key=lambda each: len(each.covered & left)))
        left -= chosen[-1].covered
    for run in chosen.copy():
        others = set[str]().union(*(each.covered for each in chosen if each is not run))
        if others.issuperset(each for each in run.covered if each in wanted):
            chosen.remove(run)
    return chosen
