"""Makes the calls of one conversation again in another, with that one's tokens and ids."""

from dataclasses import replace
from time import monotonic
from typing import TypeAlias

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over
from certification.engine.conversations.turns import Intent, Turn
from certification.engine.identifiers.holdings import Lacking
from certification.engine.solving.composer import Pins, pinned
from certification.engine.solving.repair import Repair
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import (
    COMPARISONS,
    Apply,
    Constant,
    Node,
    Scope,
    all_of,
    apply,
    clauses,
    value_or_null,
)
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.values.paths import Path
from registry.descriptions.values.shapes import Fields, Value

# Calls, and between them seconds to wait.
Script: TypeAlias = list[Intent | float]

NOTICEABLE_PAUSE = 0.05
WAIT_RESERVE = 0.02  # for the time that calls took which a shorter script leaves out


def script_of(turns: list[Turn], is_timed: bool = False) -> Script:
    """Where time matters, a pause counts whether it was meant or not."""
    script: Script = []
    for turn in turns:
        if turn.waited or (is_timed and turn.pause > NOTICEABLE_PAUSE):
            script.append(max(turn.pause, turn.waited) + WAIT_RESERVE)
        script.append(turn.intent)
    return script


async def replay(driver: Driver, script: Script) -> None:
    for item in script:
        if isinstance(item, Intent):
            await send(driver, _refreshed(driver, item))
        else:
            await driver.dialogue.wait_until(monotonic() + item)


async def send(driver: Driver, intent: Intent) -> None:
    say = (
        driver.dialogue.say
        if intent.operation.name in driver.stage.repertoire.named
        else driver.supply.say
    )
    await say(intent, _garbled(driver, intent))


def _garbled(driver: Driver, intent: Intent) -> Request | None:
    if intent.flaw is None or intent.flaw.path is not None:
        return None
    requests = dict(driver.stage.binding.garbled(intent.operation, intent.inputs))
    if intent.flaw.phrase not in requests:
        raise Over
    return requests[intent.flaw.phrase]


def _refreshed(driver: Driver, intent: Intent) -> Intent:
    operation, request = intent.operation, intent.operation.request
    if operation.name in driver.stage.repertoire.named:
        inputs = intent.inputs
        pins = driver.dialogue.lent_pins(operation, intent.transition, inputs)
        for planner in driver.stage.planners:
            inputs = planner.composer.with_strange_tokens(operation, inputs, pins, driver.random)
        inputs = pinned(request, inputs, pins)
        if not intent.flaw:
            inputs = _adapted(driver, intent, inputs, pins)
    else:
        try:
            inputs = driver.supply.filled(intent).inputs
        except Lacking:
            raise Over from None
    if intent.flaw and intent.flaw.path:
        inputs = _with_flaw(inputs, intent.inputs, intent.flaw.path)
    return replace(intent, inputs=inputs)


def _adapted(driver: Driver, intent: Intent, inputs: Fields, pins: Pins) -> Fields:
    """Where the service chose other values this time, keeps the call's distance to each guard."""
    positions, request = driver.dialogue.positions, intent.operation.request
    for (planner, now), then in zip(positions.items(), intent.amid, strict=False):
        guards = (each.pre for each in planner.protocol.operations.get(intent.operation.name, ()))
        chosen = [
            clause
            for guard in guards
            for clause in clauses(guard)
            if "input" in clause.roots and clause.variables & planner.told_variables
            if any(now.variables[name] != then.variables[name] for name in clause.variables)
        ]
        if chosen:
            before = planner.tracker.scope(then, 0, intent.inputs)
            scope = planner.tracker.scope(now, monotonic(), inputs)
            repair = Repair(scope, "input", request, driver.random, pins)
            inputs = repair.until(all_of(*(_as_it_was(each, before) for each in chosen)), inputs)[1]
    return inputs


def _as_it_was(clause: Node, scope: Scope) -> Node:
    if isinstance(clause, Apply) and clause.name in COMPARISONS:
        distance = apply("-", *clause.operands)
        if is_number(was := value_or_null(distance, scope)):
            return apply("=", distance, Constant(was))
    return clause if value_or_null(clause, scope) else apply("not", clause)


def _with_flaw(fresh: Value, flawed: Value, path: Path) -> Value:
    """The fresh message, but as the flawed one was at this path."""
    if not (path and isinstance(fresh, dict) and isinstance(flawed, dict)):
        return flawed
    key = path[0]
    rest = {name: value for name, value in fresh.items() if name != key}
    return (
        rest | {key: _with_flaw(fresh.get(key), flawed[key], path[1:])} if key in flawed else rest
    )
