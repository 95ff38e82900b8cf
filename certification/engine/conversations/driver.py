"""Steers one dialogue towards goals in its protocols."""

from contextlib import suppress
from dataclasses import replace
from time import monotonic

from certification.engine.bindings.base import Answer
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.turns import Intent
from certification.engine.identifiers.supply import Supply
from certification.engine.solving.composer import PAST, Manner
from certification.engine.solving.goals import Goal, Move, goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.solving.rehearsal import goal_of_move
from certification.engine.values.valid import NoValue
from registry.descriptions.expressions.nodes import value_or_null
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import field_at


class Driver:
    """Each coroutine here may raise `Over` or `Spent`."""

    def __init__(self, dialogue: Dialogue, manner: Manner) -> None:
        self.dialogue, self.stage, self._manner = dialogue, dialogue.stage, manner
        self.random = manner.random
        self.supply = Supply(dialogue, manner)

    @property
    def manner(self) -> Manner:
        return replace(self._manner, slack=self.stage.slack)

    def state(self, planner: Planner) -> str:
        return self.dialogue.positions[planner].state

    def guess(self, planner: Planner, goal: Goal) -> Route | None:
        return planner.guess(self.dialogue.positions[planner], monotonic(), goal, self.manner)

    def plan(self, planner: Planner, goal: Goal) -> Route | None:
        position = self.dialogue.positions[planner]
        return self.guess(planner, goal) or planner.solve(position, goal, self.manner)

    async def prepare(self, planner: Planner, goal: Goal) -> Intent | None:
        """A call that meets the goal from here, after any wait that it needs."""
        dialogue = self.dialogue
        if (operation := self.stage.operations.get(goal.operation or "")) is None:
            return None
        if not planner.protocol.tokens and not await self._borrow_token(planner, operation):
            return None
        await dialogue.settle()
        if self.state(planner) != goal.state or operation.name not in self.stage.repertoire.usable:
            return None
        if self._would_start_anew(planner, goal):
            return None
        with suppress(NoValue, Undefined):
            lent = dialogue.lent_pins(operation, apart_from=planner)
            position, now = dialogue.positions[planner], monotonic()
            if found := planner.composer.compose(position, now, goal, self.manner, lent):
                await dialogue.wait_until(found[0])
                return Intent(operation, found[1], goal.transition)
        return None

    async def make(self, planner: Planner, goal: Goal) -> Answer | None:
        intent = await self.prepare(planner, goal)
        return await self.dialogue.say(intent) if intent else None

    async def move(self, planner: Planner, move: Move) -> bool:
        """Whether the service is now where the move should have led."""
        edge, dialogue = move.edge, self.dialogue
        if edge.transition.after is None:
            made = await self.make(planner, goal_of_move(planner.composer, move))
            return made is not None and self.state(planner) == edge.target
        position = dialogue.positions[planner]
        if edge not in position.lapsed and position.state == edge.source:
            await dialogue.wait_until(position.entered.latest + edge.transition.after + PAST)
            await dialogue.settle()
        return edge in dialogue.positions[planner].lapsed

    async def arrive(self, planner: Planner, route: Route | None, replans: int = 1) -> Goal | None:
        """Follows a route, and plans again where the answers differ from those foreseen.

        Gives the goal, with values that meet it from here.
        """
        for remaining in range(replans, -1, -1):
            if route is None:
                break
            before = len(self.dialogue.turns)
            if goal := await self._follow(planner, route):
                return goal
            if not remaining or (len(self.dialogue.turns) == before and remaining < replans):
                break
            route = self.plan(planner, route.goal)
        return None

    async def proceed(self, planner: Planner, goal: Goal, most_moves: int = 3) -> Answer | None:
        """Makes the goal's call, if a short way leads there from here."""
        route = self.guess(planner, goal)
        if (
            route
            and len(route.moves) <= most_moves
            and (met := await self.arrive(planner, route, 0))
        ):
            return await self.make(planner, met)
        return None

    def _would_start_anew(self, planner: Planner, goal: Goal) -> bool:
        """An opening call with no token may forget what this conversation has gathered, or not."""
        protocol, held = planner.protocol, self.dialogue.positions[planner].variables
        if goal.state != protocol.initial or not planner.is_untied(goal.operation or ""):
            return False
        issued = protocol.token_variables
        changed = {name for name, value in protocol.variables.items() if held[name] != value}
        reset = goal.transition.set if goal.transition else {}
        kept = {name for value in reset.values() for name in value.variables}
        return bool(changed & issued and changed - issued - (reset.keys() - kept))

    async def _borrow_token(self, planner: Planner, operation: Operation) -> bool:
        """A protocol with no token of its own runs inside a conversation that another opens."""
        for lender in self.stage.planners:
            protocol = lender.protocol
            fields = ((path, field_at(operation.request, path)) for path in protocol.tokens)
            needed = {path for path, field in fields if field and field.required}
            if needed and not protocol.edges_for(protocol.initial, operation.name):
                for edge in protocol.edges_from(protocol.initial):
                    opens = edge.transition.set and self.state(lender) == protocol.initial
                    if opens and edge.transition.call not in planner.protocol.operations:
                        await self.make(lender, goal_of(protocol, edge))
                return needed <= self.dialogue.lent_pins(operation).keys()
        return True

    async def _follow(self, planner: Planner, route: Route) -> Goal | None:
        moves, told = list(route.moves), set()
        while moves:
            move = moves.pop(0)
            if not await self.move(planner, move):
                return None
            # The rest was planned on a guess at what the service would choose.
            transition = move.edge.transition
            if moves and transition not in told and planner.is_left_to_service(transition):
                told.add(transition)
                if better := self.plan(planner, route.goal):
                    route, moves = better, list(better.moves)
        return await self._met(planner, route.goal)

    async def _met(self, planner: Planner, goal: Goal) -> Goal | None:
        if goal.operation:
            intent = await self.prepare(planner, goal)
            return replace(goal, base=intent.inputs) if intent else None
        scope = planner.tracker.scope(self.dialogue.positions[planner], monotonic())
        is_there = self.state(planner) == goal.state and value_or_null(goal.condition, scope)
        return goal if is_there else None
