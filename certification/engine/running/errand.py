"""One task at work: it opens conversations one after another, and leaves the service in order."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over, Purse, Spent, reserve
from certification.engine.pacing.bookmarks import TaskKey
from certification.engine.pacing.scheduler import Cut
from certification.engine.running.resetting import prepare_service, restore_service
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.solving.goals import Goal
from certification.engine.solving.planner import DETOURS, Planner, Route
from certification.engine.suites.cue import Cue
from certification.engine.suites.player import play
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.model.suite import Case

LONG_CONVERSATION = 24
QUOTA_SHARE = 3  # a task of unknown length reserves no more than this part of a day's calls


@dataclass(frozen=True, slots=True)
class Task:
    """`calls` is the most that it may make when it is paid from the budget."""

    activity: str
    script: Callable[["Errand"], Awaitable[object]]
    manner: Manner
    calls: int = 40
    is_repeatable: bool = False  # it is made only while it is needed, so no bookmark skips it

    @property
    def key(self) -> TaskKey:
        arguments = self.script.args if isinstance(self.script, partial) else ()
        case = next(
            (f"{each.place} {each.name}" for each in arguments if isinstance(each, Case)), ""
        )
        return self.activity, getattr(self.manner.random, "name", ""), case


class Errand:
    def __init__(self, stage: Stage, task: Task, purse: Purse) -> None:
        self.stage, self.task, self.purse = stage, task, purse
        self.random = task.manner.random
        self.line = stage.spare_lines.pop() if stage.spare_lines else stage.client.line()
        self._driver: Driver | None = None
        self._latest: Conversation | None = None
        self._reserved = 0

    async def run(self) -> None:
        stage, was_cut = self.stage, False
        try:
            if self._must_reserve():
                await self._reserve()
            await self.task.script(self)
        except Over:
            pass
        except (Spent, Cut):
            was_cut = stage.may_call and self.purse.spent < self.purse.calls
        if self._driver:
            await self._finish(self._driver)
        stage.gate.release(self.line)
        stage.spare_lines.append(self.line)
        if stage.gate.can_pause:
            self._bookmark(was_cut)

    async def begin(self) -> Driver:
        """A new conversation, with the service in its initial state."""
        if self._driver:
            await self._finish(self._driver)
            self.stage.gate.release(self.line)
            if self._must_reserve():
                await self._reserve()
        self.line.forget_cookies()
        standing = await prepare_service(self.stage, self.line, self.purse)
        self._driver = Driver(
            Dialogue(self.stage, self.line, self.purse, standing), self.task.manner
        )
        self._latest = self._driver.dialogue
        return self._driver

    @property
    def went_well(self) -> bool:
        """Whether every answer of the latest conversation could be judged, and was right."""
        return self._latest is not None and not (self._latest.is_over or self._latest.was_unsure)

    async def current(self) -> Driver:
        """The conversation under way, while it is short enough to make a readable story."""
        return self._going() or await self.begin()

    async def reach(self, planner: Planner, route: Route, replans: int = 3) -> tuple[Driver, Goal]:
        """Goes on from here unless starting anew is shorter. Raises `Over` on failure."""
        driver = self._going()
        near = driver.guess(planner, route.goal) if driver else None
        if driver and near and len(near.moves) <= len(route.moves):
            route = near
        else:
            driver = await self.begin()
        if (goal := await driver.arrive(planner, route, replans)) is None:
            raise Over
        return driver, goal

    async def reach_any(
        self, planner: Planner, routes: list[Route], replans: int = 3
    ) -> tuple[Driver, Goal]:
        """The better routes come first, but the service's answers may not allow them."""
        for route in routes[:-1]:
            with suppress(Over):
                return await self.reach(planner, route, replans=1)
        return await self.reach(planner, routes[-1], replans)

    def varied(self, planner: Planner, route: Route) -> Route:
        """Another route to the same goal, with other values, where one is easily found."""
        goal = replace(route.goal, base=None)
        return planner.guess(planner.start, 0, goal, self.task.manner, DETOURS) or route

    async def play_case(self, case: Case, cues: list[Cue]) -> Conversation:
        stage, follower = self.stage, None
        if self._must_reserve(case):
            await self._reserve(case)
        if stage.planners and not stage.side_by_side:
            follower = (await self.begin()).dialogue
        else:
            self.line.forget_cookies()
        conversation = self._latest = Conversation(stage, self.line, self.purse, case)
        try:
            await play(conversation, cues, Scope({}, stage.options.params), follower)
        finally:
            if follower and conversation.turns:
                follower.turns = conversation.turns
                follower.is_over |= conversation.is_over
        return conversation

    def _must_reserve(self, case: Case | None = None) -> bool:
        stage, gate = self.stage, self.stage.gate
        # Where cases share a state, one that is broken off leaves the next a wrong one.
        gate.may_cut = stage.side_by_side or bool(stage.setup) or not (stage.planners or case)
        return not gate.is_wide_open

    async def _reserve(self, case: Case | None = None) -> None:
        """Waits until the limits let a conversation start. A written one must fit as a whole."""
        stage, gate = self.stage, self.stage.gate
        if not gate.pacer.stale_at:
            gate.refresh()
        daily = gate.pacer.grant.daily
        calls = len(case.steps) + len(stage.setup) if case else self._likely_calls(daily)
        if calls > daily:
            self._give_up()
            raise Spent
        self._reserved = max(self._reserved, calls)
        await reserve(gate, self.line, calls)

    def _likely_calls(self, daily: float) -> int:
        if daily == inf:
            return self.task.calls
        least = 1 if self.stage.gate.may_cut else LONG_CONVERSATION
        guess = min(self.task.calls + len(self.stage.setup), max(daily // QUOTA_SHARE, least))
        needs = self.stage.bookmarks.needs
        return int(min(needs.get(self.task.key, guess) if needs else guess, daily))

    def _bookmark(self, was_cut: bool) -> None:
        """A task that outran the quota is made again with more, unless it had the whole."""
        marks, gate, key = self.stage.bookmarks, self.stage.gate, self.task.key
        if not (was_cut and gate.pause):
            marks.done[key] += not self.task.is_repeatable
            return
        marks.lost_calls += self.purse.spent
        if gate.pause.cause == "quota" and self.purse.spent:
            if self._reserved >= gate.pacer.grant.daily:
                self._give_up()
            marks.needs[key] = 2 * max(self.purse.spent, self._reserved)

    def _give_up(self) -> None:
        stage = self.stage
        stage.bookmarks.too_large.add(self.task.key)
        stage.cut_by_limit = (
            f"it needs more calls than the quota of {stage.gate.pacer.grant.daily:,} a day"
        )

    def _going(self) -> Driver | None:
        dialogue = self._driver.dialogue if self._driver else None
        usable = dialogue and not dialogue.is_over and len(dialogue.turns) < LONG_CONVERSATION
        return self._driver if usable else None

    async def _finish(self, driver: Driver) -> None:
        """Tidying up is never cut short by the task's own allowance."""
        self._driver = None
        allowance, self.purse.calls = self.purse.calls, inf
        self.stage.is_tidying = True
        await driver.supply.tidy()
        with suppress(Spent):
            await restore_service(
                Driver(driver.dialogue, replace(self.task.manner, patience=self.stage.patience))
            )
        self.purse.calls, self.stage.is_tidying = allowance, False
