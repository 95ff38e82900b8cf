"""Finds out whether the suites, or the protocols, catch a mutant.

An audition is seeded, so it takes the same course with a mutant as with the right mock for as
long as it gets the same answers. That part need not be run again for every mutant.
"""

from collections.abc import Generator
from typing import NamedTuple

from certification.engine.judging.charge import Needs
from certification.engine.mock.behaviour import Behaviour
from certification.engine.mock.mutants import Mutant, unabashed
from certification.engine.mock.recordings import Make, Recording, Take, differ
from certification.engine.mock.scores import Judge
from certification.engine.mock.trials import Bench
from certification.engine.results import Finding, Report
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import Path

STRATEGIES: dict[Judge, tuple[str, ...]] = {
    "suites": ("suite",),
    "protocol": ("disciplined", "malicious"),
}


class Outcome(NamedTuple):
    differs: bool
    finding: str = ""
    doubt: str = ""


class Examiner:
    def __init__(self, bench: Bench, judge: Judge, given: Specification, whole_runs: bool) -> None:
        self._bench, self._judge, self._given = bench, judge, given
        self._read = _read_by_protocols(given)
        # Only then does one conversation hold all that its verdict rests on.
        is_simple = len(given.protocols) == 1 and not given.protocols[0].setup
        self._takes_excerpts = judge == "protocol" and is_simple and not whole_runs

    def admit(self, right: Recording) -> Generator[None, None, Finding | Report]:
        """Auditions the right mock. This comes first."""
        self._right = right
        outcome = yield from self._bench.trial(self._given, STRATEGIES[self._judge], right)
        self._doubts = {e.message for e in outcome.doubts} if isinstance(outcome, Report) else set()
        return outcome

    def examine(self, mutant: Mutant, make: Make) -> Generator[None, None, Outcome]:
        differs = False
        for take, reaction in self._right.departures(mutant, make):
            differs = True
            read = self._read.get(take.heard.responder.operation.name)
            if self._judge == "suites" or (
                read is not None and differ(take.reaction, reaction, read)
            ):
                break
            if mutant.kind == "result":  # it changes the same field every time
                return Outcome(True)
        else:
            return Outcome(differs)
        if self._takes_excerpts and (message := (yield from self._excerpt(mutant, make, take))):
            return Outcome(True, message)
        behaviour = self._fresh(make)
        outcome = yield from self._bench.trial(self._given, STRATEGIES[self._judge], behaviour)
        if isinstance(outcome, Finding):
            return Outcome(True, outcome.message)
        news = (each.message for each in outcome.doubts if each.message not in self._doubts)
        return Outcome(True, doubt=next(news, ""))

    def _fresh(self, make: Make) -> Behaviour:
        """Where even the right mock has no answer, a made-up one would be a second fault."""
        behaviour = make(self._right.seed)
        return behaviour if self._right.has_gaps else unabashed(behaviour)

    def _excerpt(self, mutant: Mutant, make: Make, last: Take) -> Generator[None, None, str]:
        """The finding that the conversation in which the mutant first shows proves by itself."""
        earlier, caller = self._right.up_to(last), last.reaction.caller
        takes = [each for each in earlier if each.reaction.caller == caller] if caller else [last]
        charge = yield from self._bench.excerpt(self._given, takes, self._fresh(make))
        if charge and charge.needs is Needs.A_SUCCESS:
            name = last.heard.responder.operation.name
            alike = (each for each in earlier[:-1] if each.heard.responder.operation.name == name)
            return charge.message if any(not each.reaction.form.fault for each in alike) else ""
        if charge and charge.needs is Needs.RECURRENCE:
            if mutant.kind == "deadline":
                return ""  # how far a deadline may be missed is for the whole audition to say
            charge = yield from self._bench.excerpt(self._given, takes, self._fresh(make))
        return charge.message if charge else ""


def _read_by_protocols(specification: Specification) -> dict[str, tuple[Path, ...]]:
    """For each operation that a protocol names, the parts of its result that one looks at."""
    found: dict[str, tuple[Path, ...]] = {}
    for protocol in specification.protocols:
        for name, transitions in protocol.operations.items():
            nodes = (node for each in transitions for node in (each.post, *each.set.values()))
            paths = (r.path for node in nodes for r in node.references if r.root == "result")
            found[name] = tuple(dict.fromkeys((*found.get(name, ()), *paths)))
    return found
