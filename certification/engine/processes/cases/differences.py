"""How what a process did differs from what its case expects."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from certification.engine.processes.cases.model import Behaviour, Output

NOTHING = "nothing"


@dataclass(frozen=True, slots=True)
class Difference:
    what: str
    expected: str
    found: str

    def __str__(self) -> str:
        return f"{self.what}: expected {self.expected}, found {self.found}"


def differences(expected: Behaviour, found: Behaviour) -> Iterator[Difference]:
    if expected.outcome is not None and _ending(expected) != _ending(found):
        yield Difference("the outcome", _ending(expected), _ending(found))
    if expected.path is not None:
        yield from _of_paths(expected.path, found.path or [])
    if expected.outputs is not None:
        yield from _of_outputs(expected.outputs, found.outputs or [])


def _ending(behaviour: Behaviour) -> str:
    return f"{behaviour.outcome}" + (f" with {behaviour.fault}" if behaviour.fault else "")


def _of_paths(expected: list[str], found: list[str]) -> Iterator[Difference]:
    """A decision that only one of them passes may be new or renamed, and is no difference."""
    wanted, taken = _by_decision(expected), _by_decision(found)
    for decision, arms in wanted.items():
        if decision in taken and arms != taken[decision]:
            yield Difference(f"the way at {decision}", ", ".join(arms), ", ".join(taken[decision]))


def _by_decision(path: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for decision, _, arm in (each.rpartition(":") for each in path):
        found[decision].append(arm)
    return found


def _of_outputs(expected: list[Output], found: list[Output]) -> Iterator[Difference]:
    """Each operation's messages keep their order; those of different ones may interleave."""
    for action, operation in dict.fromkeys((e.action, e.operation) for e in (*expected, *found)):
        sides = [
            [e for e in s if (e.action, e.operation) == (action, operation)]
            for s in (expected, found)
        ]
        for number, (wanted, sent) in enumerate(zip_longest(*sides), 1):
            name = f"{action} {operation}" + f" #{number}" * (number > 1)
            if wanted is None or sent is None:
                yield Difference(name, "one" if wanted else "none", "one" if sent else "none")
            else:
                yield from _of_output(name, wanted, sent)


def _of_output(name: str, wanted: Output, sent: Output) -> Iterator[Difference]:
    if wanted.fault != sent.fault:
        yield Difference(
            name, *(f"the fault {e.fault}" if e.fault else "no fault" for e in (wanted, sent))
        )
        return
    if wanted.after != sent.after:
        yield Difference(name, f"it after {wanted.after:g} s", f"it after {sent.after:g} s")
    for path, text in wanted.values.items():
        if sent.values.get(path) != text:
            there = repr(sent.values[path]) if path in sent.values else NOTHING
            yield Difference(f"{name}, {path}", repr(text), there)
