"""The paths of a process with their conditions, and what no path can reach."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from certification.engine.processes.analysis.covering import Coverer
from certification.engine.processes.analysis.exploring import Explorer
from certification.engine.processes.analysis.recording import Fork
from certification.engine.processes.analysis.scouting import Run
from registry.descriptions.formats.bpel.model import Loop, Process
from registry.descriptions.problems import SpecificationError, did_you_mean

ROUNDS = 2
MOST_PATHS = 200
TURNS_PER_PATH = 10


@dataclass
class Listing:
    """A path that was sought and not found is a run up to a fork, with the way not taken."""

    runs: list[Run] = field(default_factory=list)
    missed: dict[str, list[tuple[Run, int, int]]] = field(
        default_factory=lambda: {"infeasible": [], "undecided": []}
    )
    is_complete: bool = True


def list_paths(explorer: Explorer, rounds: int = ROUNDS, most: int = MOST_PATHS) -> Listing:
    """Each fork is turned in its first `rounds` rounds, and a loop is then only left."""
    listing, found = Listing(), {explorer.first.path: explorer.first}
    waiting = deque(_turns(explorer.process, explorer.first, 0, rounds))
    for _ in range(most * TURNS_PER_PATH):
        if not waiting or len(found) >= most:
            break
        run, index, _ = turn = waiting.popleft()
        result = explorer.turn(*turn)
        result = (
            (explorer.guess(*turn) or result) if _is_first_miss(listing, turn, result) else result
        )
        if isinstance(result, Run):
            found.setdefault(result.path, result)
            decided = sum(each.kind != "guard" for each in run.forks[: index + 1])
            waiting += _turns(explorer.process, result, decided, rounds)
        else:
            listing.missed[result].append(turn)
    finished = [each for each in found.values() if each.outcome != "overran"]
    listing.runs, listing.is_complete = finished or [explorer.first], not waiting
    return listing


def _is_first_miss(listing: Listing, turn: tuple[Run, int, int], result: object) -> bool:
    leads = (run.forks[index].leads for run, index, _ in listing.missed["undecided"])
    return result == "undecided" and turn[0].forks[turn[1]].leads not in leads


def _turns(process: Process, run: Run, decided: int, rounds: int) -> list[tuple[Run, int, int]]:
    forks = [(index, each) for index, each in enumerate(run.forks) if each.kind != "guard"]
    return [
        (run, index, way)
        for index, fork in forks[decided:]
        for way in range(min(fork.major, len(fork.leads)))
        if way != fork.taken and _is_within(process, fork, way, rounds)
    ]


def _is_within(process: Process, fork: Fork, way: int, rounds: int) -> bool:
    owner = process.branches.get(fork.leads[way])
    if not (
        isinstance(owner, Loop)
        and fork.term
        and fork.leads[way] in (owner.again.id, owner.leave.id)
    ):
        return fork.round < rounds
    is_leaving = fork.leads[way] == owner.leave.id
    return bool(fork.term.keys) and fork.round < rounds + is_leaving


def conditions_of(run: Run, before: int | None = None) -> list[str]:
    tests = (each for each in run.forks[:before] if each.kind == "test" and each.term)
    demands = (each.demand(each.taken) for each in tests)
    return list(dict.fromkeys(str(each) for each in demands if each.keys))


def check_ids(process: Process, ids: Collection[str]) -> None:
    known = [*process.activities, *process.branches]
    for each in ids:
        if each not in known:
            hint = did_you_mean(each, known) or " `audition inspect --json` lists them."
            raise SpecificationError.at(None, f"There is no activity or branch '{each}'.{hint}")


def analyse(
    process: Process, rounds: int = ROUNDS, most: int = MOST_PATHS, through: Collection[str] = ()
) -> dict[str, Any]:
    """Plain data. With `through`, the one path that passes these activities or branches."""
    check_ids(process, through)
    coverer = Coverer(explorer := Explorer(process))
    if through:
        is_ruled_out = coverer.rules_out(through)
        run = None if is_ruled_out else coverer.through(through)
        status = "feasible" if run else "infeasible" if is_ruled_out else "undecided"
        return {"process": process.name, "through": status, "paths": [_path(run)] if run else []}
    listing = list_paths(explorer, rounds, most)
    coverer.cover()
    for run, index, way in listing.missed["undecided"].copy():
        if coverer.dead.issuperset(coverer.ahead(run.forks[index].leads[way])):
            listing.missed["undecided"].remove((run, index, way))
            listing.missed["infeasible"].append((run, index, way))
    return {
        "process": process.name,
        "paths": [_path(each) for each in listing.runs],
        "complete": listing.is_complete,
        **{status: [_missed(*each) for each in turns] for status, turns in listing.missed.items()},
        **reach_of(coverer),
    }


def reach_of(coverer: Coverer) -> dict[str, dict[str, list[str]]]:
    """What is `dead` is proved so. What is `unreached` is neither proved dead nor reached."""
    process = coverer.process
    return {
        status: {
            "branches": [each for each in process.branches if each in ids],
            "activities": [each for each in process.activities if each in ids],
        }
        for status, ids in (("dead", coverer.dead), ("unreached", set(coverer.open)))
    }


def _path(run: Run) -> dict[str, Any]:
    return {
        "branches": list(run.path),
        "activities": sorted(run.covered.difference(run.path)),
        "conditions": conditions_of(run),
        "steps": [each.as_data() for each in run.steps],
        "outcome": run.outcome,
        "fault": run.fault,
    }


def _missed(run: Run, index: int, way: int) -> dict[str, Any]:
    fork = run.forks[index]
    last = [str(fork.demand(way))] if fork.term and fork.term.keys else []
    if fork.text and not last:
        last = [
            f"{fork.text if way else f'not({fork.text})'}, which no message can bring about here"
        ]
    return {
        "branches": [*run.path[: fork.before], fork.leads[way]],
        "conditions": conditions_of(run, index) + last,
    }
