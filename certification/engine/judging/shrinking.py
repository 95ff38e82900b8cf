"""Makes a reproducer simpler: first fewer calls, then plainer values."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from certification.engine.conversations.replay import Script
from certification.engine.conversations.tracker import has_effect
from certification.engine.conversations.turns import Intent
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.solving.rehearsal import Rehearsal
from certification.engine.values.valid import NoValue, simplest
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.protocol import Transition

MOST_TRIALS = 40
MOST_WAITING = 8.0
MOST_REHEARSALS = 2_000

Standing = tuple[tuple[Transition, ...], ...]


class Shrinker:
    """Tries only scripts in which each call stays as legal as it was, which a rehearsal tells."""

    def __init__(
        self, stage: Stage, script: Script, fails: Callable[[Script], Awaitable[bool]]
    ) -> None:
        self.stage, self.script, self._fails = stage, script, fails
        self._standings = self._rehearse(script)
        self._trials, self._waiting, self._rehearsals = MOST_TRIALS, MOST_WAITING, MOST_REHEARSALS

    async def shrink(self) -> None:
        await self._improve(self._shorter)
        await self._improve(self._plainer)
        await self._improve(self._shorter)

    async def _improve(self, candidates: Callable[[], Iterator[tuple[Script, list[int]]]]) -> None:
        tried: set[str] = set()
        improved = True
        while improved:
            improved = False
            for script, kept in candidates():
                if (name := _identity(script)) not in tried:
                    tried.add(name)
                    if improved := await self._accepts(script, kept):
                        break

    async def _accepts(self, script: Script, kept: list[int]) -> bool:
        waits = sum(each for each in script if not isinstance(each, Intent))
        self._rehearsals -= 1
        if not self._trials or waits > self._waiting or self._rehearsals < 0:
            return False
        standings = self._rehearse(script)
        if standings != [self._standings[index] for index in kept]:
            return False
        self._trials, self._waiting = self._trials - 1, self._waiting - waits
        if failed := await self._fails(script):
            self.script, self._standings = script, standings
        return failed

    def _shorter(self) -> Iterator[tuple[Script, list[int]]]:
        script, last = self.script, len(self.script) - 1
        idle = {i for i in range(last) if self._is_idle(i)}
        removals = [idle, *(idle - {i} for i in sorted(idle)[-1:])]
        sizes = sorted({*range(1, min(last, 4) + 1), *(last >> shift for shift in range(4))} - {0})
        for size in reversed(sizes):
            removals += [set(range(start, start + size)) for start in range(last - size + 1)]
        for removed in filter(None, removals):
            kept = [index for index in range(last + 1) if index not in removed]
            yield [script[index] for index in kept], kept

    def _is_idle(self, index: int) -> bool:
        """Whether by the protocol this call changes nothing."""
        legal = (each for standing in self._standings[index] for each in standing[:1])
        item = self.script[index]
        moves = any(map(has_effect, legal))
        return isinstance(item, Intent) and bool(self.stage.planners) and not moves

    def _plainer(self) -> Iterator[tuple[Script, list[int]]]:
        script, kept = self.script, list(range(len(self.script)))
        calls = [
            (i, each) for i, each in enumerate(script) if isinstance(each, Intent) and not each.flaw
        ]
        for by_field in (False, True):
            for index, intent in calls:
                for plainer in _plainer_calls(intent, by_field):
                    if not self.stage.binding.breach(plainer.operation, plainer.inputs):
                        yield [*script[:index], plainer, *script[index + 1 :]], kept

    def _rehearse(self, script: Script) -> list[Standing]:
        manner = Manner(Random(0))
        rehearsals = [Rehearsal(p.composer, p.start, 0, manner) for p in self.stage.planners]
        standings: list[Standing] = []
        for item in script:
            standings.append(tuple(_rehearsed(each, item) for each in rehearsals))
        return standings


def _rehearsed(rehearsal: Rehearsal, item: Intent | float) -> tuple[Transition, ...]:
    with suppress(Undefined, NoValue):
        if not isinstance(item, Intent):
            rehearsal.pass_time(item)
        elif not item.flaw:
            return rehearsal.call(item.operation.name, item.inputs)
    return ()


def _plainer_calls(intent: Intent, by_field: bool) -> Iterator[Intent]:
    """Tokens and identifiers are put back when the call is replayed."""
    inputs, fields = intent.inputs, intent.operation.request.fields
    with suppress(NoValue):
        unsaid = {path[0] for path in intent.unsaid}
        plain = simplest(intent.operation.request) | {
            k: v for k, v in inputs.items() if k in unsaid
        }
        options = [plain]
        if by_field:
            options = [
                {k: v for k, v in inputs.items() if k != name}
                | {k: v for k, v in plain.items() if k == name}
                for name in inputs
            ]
        for option in options:
            if option != inputs:
                yield replace(
                    intent, inputs={name: option[name] for name in fields if name in option}
                )


def _identity(script: Script) -> str:
    return repr(
        [(e.operation.name, e.inputs, e.flaw) if isinstance(e, Intent) else e for e in script]
    )
