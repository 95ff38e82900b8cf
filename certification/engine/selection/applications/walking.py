"""Takes a service along one path of a component."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over, Spent
from certification.engine.conversations.tracker import fault_fits
from certification.engine.conversations.turns import Turn
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Move, wishes_along
from certification.engine.strategies.routes import required_manner
from registry.descriptions.expressions.nodes import all_of
from registry.descriptions.model.protocol import Edge
from registry.descriptions.values.shapes import Fields


@dataclass
class Walk:
    """`handed` are first values for the protocol's variables, and `variables` their last.

    One that neither `is_done` nor `went_wrong` met a guard or a rightful answer that led elsewhere.
    """

    edges: tuple[Edge, ...]
    handed: Fields = field(default_factory=dict)
    variables: Fields = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)
    is_done: bool = False
    went_wrong: bool = False

    @property
    def seconds(self) -> float:
        """The service's own time, without our pacing and waiting."""
        return sum(each.response.seconds for each in self.turns)

    def task(self, stage: Stage, activity: str, number: int) -> Task:
        manner = required_manner(stage, 0, activity, number)
        return Task(activity, partial(self._take, stage), manner, len(self.edges))

    async def _take(self, stage: Stage, errand: Errand) -> None:
        self.went_wrong = True
        with suppress(Over, Spent):
            driver, planner = await errand.begin(), stage.planners[0]
            positions = driver.dialogue.positions
            start = positions[planner]
            positions[planner] = replace(start, variables=start.variables | self.handed)
            try:
                self.is_done = await self._follow(driver)
            finally:
                self.turns = list(driver.dialogue.turns)
            self.variables, self.went_wrong = positions[planner].variables, False

    async def _follow(self, driver: Driver) -> bool:
        for move in self._moves():
            if not await driver.move(driver.stage.planners[0], move):
                return False
            transition, turns = move.edge.transition, driver.dialogue.turns
            answer = turns[-1].answer if transition.call else None
            if answer and not fault_fits(transition.fault, answer):
                return False
        return True

    def _moves(self) -> list[Move]:
        """Each call's values are chosen so that the later guards can hold."""
        edges = list(self.edges)
        wished = [wishes_along(edges[:at], each.transition.pre) for at, each in enumerate(edges)]
        wishes = ([w for each in wished[at + 1 :] if (w := each[at])] for at in range(len(edges)))
        return [Move(e, wish=all_of(*w) if w else None) for e, w in zip(edges, wishes, strict=True)]
