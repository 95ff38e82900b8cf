"""Calls the operations that no protocol names, creating first what they need."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversation import Over, Spent
from certification.engine.dialogue import Dialogue
from certification.engine.identifiers.catalogue import Need
from certification.engine.identifiers.holdings import Holding, Holdings, Lacking
from certification.engine.solving.composer import Manner, first_values, pinned
from certification.engine.turns import Intent
from certification.engine.values.valid import NoValue, draw, simplest
from portal.network.messages import Request
from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path
from registry.descriptions.shapes import Fields
from registry.descriptions.validity import written

LONGEST_CHAIN = 4
FEEDS_TRIED = 3


class Supply:
    def __init__(self, dialogue: Dialogue, manner: Manner) -> None:
        self.dialogue, self.stage, self.manner = dialogue, dialogue.stage, manner
        self._used = False

    @cached_property
    def holdings(self) -> Holdings:
        self._used = True
        return Holdings(self.stage.catalogue)

    async def prepare(
        self, operation: Operation, base: Fields | None = None, chain: tuple[Operation, ...] = ()
    ) -> Intent:
        """Raises `Lacking` or `NoValue` where no fit message can be made."""
        inputs = first_values(operation, base, self.manner)
        for need in self.holdings.open_needs(operation, inputs, self.dialogue.lent_pins(operation)):
            await self._obtain(operation, need, (*chain, operation))
        return self.filled(Intent(operation, inputs))

    def filled(self, intent: Intent) -> Intent:
        """The call with this conversation's own identifiers in it."""
        operation, random = intent.operation, self.manner.random
        pins = self.dialogue.lent_pins(operation)
        inputs = self.holdings.filled(operation, intent.inputs, pins, random)
        for planner in self.stage.planners:
            inputs = planner.composer.with_strange_tokens(operation, inputs, pins, random)
        return replace(intent, inputs=pinned(operation.request, inputs, pins))

    def guarded_paths(self, operation: Operation) -> list[Path]:
        """The fields where any other value might pick somebody's data to change."""
        needs = () if operation.safe else self.stage.catalogue.needs(operation)
        return [need.leaf.path for need in needs if need.picks]

    async def say(self, intent: Intent, request: Request | None = None) -> Answer:
        """Notes what a call created even where its answer then proves wrong."""
        dialogue, before = self.dialogue, len(self.dialogue.turns)
        try:
            return await dialogue.say(intent, request)
        finally:
            answer = dialogue.turns[-1].answer if len(dialogue.turns) > before else None
            if answer and answer.outcome is Outcome.SUCCESS:
                self.holdings.learn(intent.operation, intent.inputs, answer)

    async def tidy(self) -> None:
        """Removes what the conversation created, the newest first, and notes what stays."""
        held = self.holdings.held if self._used else []
        while created := [each for each in held if each.created]:
            holding = created[-1]
            del held[held.index(holding) + 1 :]
            if remover := self.stage.catalogue.remover(holding.operation):
                with suppress(Over, Spent, Lacking, NoValue):
                    await self.say(self.filled(Intent(remover, simplest(remover.request))))
            if holding in held:
                held.remove(holding)
                self._note_left(holding)

    def _note_left(self, holding: Holding) -> None:
        if (feed := self.stage.catalogue.own_id(holding.operation)) is not None:
            self.stage.left_behind[holding.operation.name].append(written(holding.value(feed)))

    async def _obtain(self, operation: Operation, need: Need, chain: tuple[Operation, ...]) -> None:
        producers = dict.fromkeys(feed.producer for feed in need.feeds)
        free = [
            each for each in producers if each not in chain and each.name not in self.stage.named
        ]
        for producer in free[:FEEDS_TRIED] if len(chain) <= LONGEST_CHAIN else ():
            if self.holdings.find(operation, need):
                return
            with suppress(Lacking, NoValue):
                # The plainest values may be taken already, as a user name would be.
                for base in (
                    simplest(producer.request),
                    draw(producer.request, self.manner.random),
                ):
                    answer = await self.say(await self.prepare(producer, base, chain))
                    if answer.outcome is Outcome.SUCCESS:
                        break
