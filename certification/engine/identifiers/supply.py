"""Calls the operations that no protocol names, creating first what they need."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from random import Random

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.endings import Over, Spent
from certification.engine.conversations.turns import Intent
from certification.engine.identifiers.catalogue import Need, Role
from certification.engine.identifiers.holdings import Holding, Holdings, Lacking
from certification.engine.identifiers.names import in_path, successes
from certification.engine.identifiers.suspects import is_far_bound
from certification.engine.solving.composer import Manner, Pins, first_values, pinned
from certification.engine.solving.placing import placed
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue, draw, simplest, with_gaps
from portal.network.messages import Request
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import overlap, value_at
from registry.descriptions.values.shapes import Fields, Number, Record, Value, per_shape
from registry.descriptions.values.validity import written

LONGEST_CHAIN = 6
PRODUCERS_TRIED = 3
DRAWS = 2


class Supply:
    def __init__(self, dialogue: Dialogue, manner: Manner) -> None:
        self.dialogue, self.stage, self.manner = dialogue, dialogue.stage, manner
        self._used = False

    @cached_property
    def holdings(self) -> Holdings:
        self._used = True
        return Holdings(self.stage.repertoire.catalogue, self.manner.random)

    async def prepare(
        self, operation: Operation, base: Fields | None = None, chain: tuple[Operation, ...] = ()
    ) -> Intent:
        """Raises `Lacking` or `NoValue` where no fit message can be made."""
        pins = self.dialogue.lent_pins(operation)
        try:
            inputs = first_values(operation, base, self.manner)
        except NoValue:
            if not pins:
                raise
            inputs = with_gaps(operation.request)  # which the provider's values may fill
        inputs = pinned(operation.request, self._aimed(operation, inputs), pins)
        for need in self.holdings.open_needs(operation, inputs, pins):
            await self._obtain(operation, need, (*chain, operation))
        return self.filled(Intent(operation, inputs))

    def filled(self, intent: Intent) -> Intent:
        """The call with the provider's values and this conversation's own identifiers in it."""
        operation, random = intent.operation, self.manner.random
        pins = self.dialogue.lent_pins(operation)
        inputs = self._aimed(operation, intent.inputs)
        for planner in self.stage.planners:
            inputs = planner.composer.with_strange_tokens(operation, inputs, pins, random)
        return self.secured(replace(intent, inputs=pinned(operation.request, inputs, pins)))

    def secured(self, intent: Intent) -> Intent:
        """Changes only identifiers, and not one that is broken on purpose."""
        kept = [path for each in self.stage.planners for path in each.protocol.tokens]
        kept += [intent.flaw.path] if intent.flaw and intent.flaw.path else []
        pins: Pins = self.dialogue.lent_pins(intent.operation)
        for path in kept:
            if not isinstance(value := value_at(intent.inputs, path), dict | list):
                pins[path] = value
        return replace(intent, inputs=self.holdings.filled(intent.operation, intent.inputs, pins))

    def is_risky(self, valid: Intent, flawed: Intent) -> bool:
        """A lenient service may read a broken identifier as somebody's, or a missing one as all."""
        operation = valid.operation
        if operation.safe or flawed.flaw is None:
            return False
        rule, path = flawed.flaw.rule, flawed.flaw.path
        needs = self.stage.repertoire.catalogue.needs
        before = needs(operation, valid.inputs)
        picking = [each.leaf.path for each in before if each.role is Role.PICKS]
        if not path:  # garbling spares only the URL
            return any(each[0] not in in_path(operation) for each in picking)
        if any(overlap(path, each) for each in picking):
            return True
        return rule != "required" and any(
            each.leaf.path == path and not _is_nonsense(each, value_at(flawed.inputs, path))
            for each in (*before, *needs(operation, flawed.inputs))
        )

    async def say(self, intent: Intent, request: Request | None = None) -> Answer:
        """Notes what a call created even where its answer then proves wrong."""
        dialogue, before = self.dialogue, len(self.dialogue.turns)
        if intent.flaw and intent.flaw.path and not intent.operation.safe:
            try:  # in a replay, the broken part comes with another conversation's identifiers
                intent = self.secured(intent)
            except Lacking:
                raise Over from None
        try:
            return await dialogue.say(intent, request)
        finally:
            for turn in dialogue.turns[before:]:
                if turn.answer and turn.answer.outcome is Outcome.SUCCESS:
                    self.holdings.learn(turn, dialogue.lent_pins(intent.operation))

    async def tidy(self) -> None:
        """Removes what the conversation created, the newest first, and notes what stays."""
        created = [each for each in self.holdings.held if each.created] if self._used else []
        for holding in reversed(created):
            with suppress(Over, Spent, Lacking, NoValue):
                await self._remove(holding)
        for holding in created:
            if not holding.is_gone:
                self._note_left(holding)

    def _aimed(self, operation: Operation, inputs: Fields) -> Fields:
        """With the field that says what to change, since without it a call may change all."""
        stage = self.stage
        if target := stage.repertoire.catalogue.target(operation):
            if value_at(inputs, target.path) is None:
                inputs = placed(operation.request, inputs, target.path, simplest(target.shape))
        elif stage.repertoire.catalogue.changes(operation) and not (
            stage.planners or operation.name in stage.specification.inputs
        ):
            raise Lacking(
                "it changes or removes data, or disrupts the service, and takes no id that would "
                "limit it to this run's own. To allow that, name the operation under 'inputs', "
                "with {} for its values"
            )
        return inputs

    async def _remove(self, holding: Holding) -> None:
        remover = self.stage.repertoire.catalogue.remover(holding.operation)
        target = remover and self.stage.repertoire.catalogue.target(remover)
        if holding.is_gone or not (remover and target):
            return
        # An identifier that the provider gave for testing the remover is not what is meant here.
        pins = {p: v for p, v in self.dialogue.lent_pins(remover).items() if p != target.path}
        inputs = pinned(remover.request, self._aimed(remover, simplest(remover.request)), pins)
        await self.say(Intent(remover, self.holdings.filled(remover, inputs, pins, [holding])))

    def _note_left(self, holding: Holding) -> None:
        values = map(holding.value, self.stage.repertoire.catalogue.own_ids(holding.operation))
        left, name = self.stage.left_behind, holding.operation.name
        if (value := next((each for each in values if each is not None), None)) is not None:
            left[name].append(written(value))
        elif "201" in successes(holding.operation):
            left[name].append("")

    async def _obtain(self, operation: Operation, need: Need, chain: tuple[Operation, ...]) -> None:
        producers = dict.fromkeys(feed.producer for feed in need.feeds)
        free = [
            e for e in producers if e not in chain and e.name not in self.stage.repertoire.named
        ]
        for producer in free[:PRODUCERS_TRIED] if len(chain) <= LONGEST_CHAIN else ():
            if any(self.holdings.choices(operation, need)):
                return
            with suppress(Lacking, NoValue):
                for base in self._attempts(producer):
                    intent = await self.prepare(producer, base, chain)
                    is_valid = not self.stage.binding.breach(producer, intent.inputs)
                    if is_valid and (await self.say(intent)).outcome is Outcome.SUCCESS:
                        break

    def _attempts(self, producer: Operation) -> Iterator[Fields]:
        """The plainest values may be too few, or taken already, as an e-mail address would be."""
        yield simplest(producer.request)
        yield from _fuller(producer.request)
        for _ in range(DRAWS):
            yield draw(producer.request, self.manner.random)


@per_shape
def _fuller(request: Record) -> list[Fields]:
    """The document's example, or else a message with every optional part."""
    return list(islice(partitions(request, Random(0)), 1, 2))


def _is_nonsense(need: Need, value: Value) -> bool:
    """A word where a number belongs, which is no number however it is read, or a far bound."""
    if need.role is Role.MAY_REFER and is_far_bound(need.leaf.shape, value):
        return True
    return isinstance(need.leaf.shape, Number) and isinstance(value, str) and value.isalpha()
