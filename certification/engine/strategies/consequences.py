"""Data that no answer shows, such as a count of failed tries, shows only in what guards allow."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.turns import Flaw, Intent
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import operations, probes
from certification.engine.strategies.routes import (
    calls_for,
    proven_edges,
    proven_transitions,
    spare_manner,
)
from certification.engine.strategies.transitions import take
from certification.engine.values.invalid import broken
from registry.descriptions.expressions.nodes import (
    Node,
    Reference,
    all_of,
    apply,
    conjuncts,
)
from registry.descriptions.model.protocol import Edge, Transition
from registry.descriptions.values.paths import parse_path

MOST_USERS = 2
MOST_INVALID = 2
MOST_BYSTANDERS = 10


def overwrites(stage: Stage) -> Iterator[Task]:
    """Replaces or clears a value that had been set, and goes on to the calls that use it."""
    for planner in stage.planners:
        for edge in proven_edges(stage, planner):
            for name, value in edge.transition.set.items():
                if edge.source != planner.protocol.initial and name not in value.variables:
                    yield from _overwrite_tasks(stage, planner, edge, name)


def interruptions(stage: Stage) -> Iterator[Task]:
    """Meets each guard on variables, and first makes every call that must not disturb them."""
    for planner in stage.planners:
        for edge in proven_transitions(stage, planner):
            manner = spare_manner(stage, "interruption", str(edge))
            if edge.transition.pre.variables and (
                route := planner.opening(goal_of(planner.protocol, edge), manner)
            ):
                script = partial(_interrupt, planner, route)
                yield Task(
                    "Looking for hidden state", script, manner, calls_for(route) + MOST_BYSTANDERS
                )


def round_trips(stage: Stage) -> Iterator[Task]:
    """Meets or breaks a guard on variables, leaves the state and comes back, and then calls."""
    for planner in stage.planners:
        protocol, proven = planner.protocol, proven_edges(stage, planner)
        for edge in proven_transitions(stage, planner):
            onward = protocol.reachable_from(edge.source) - {edge.source, protocol.initial}
            ways_back = [
                each for each in proven if each.target == edge.source and each.source in onward
            ]
            for goal in _by_variables(stage, planner, edge) if ways_back else ():
                for back in ways_back[:MOST_USERS]:
                    manner = spare_manner(stage, "trip", str(goal.condition), str(edge), str(back))
                    if route := planner.opening(goal, manner):
                        script = partial(_round_trip, planner, route, back)
                        yield Task("Looking for hidden state", script, manner, calls_for(route))


def _by_variables(stage: Stage, planner: Planner, edge: Edge) -> Iterator[Goal]:
    """The edge's goal if variables decide it, and that goal with each such clause broken."""
    transition = edge.transition
    parts = conjuncts(transition.pre)
    for part in parts if stage.malicious else ():
        if part.roots == {"variables"}:
            broken_alone = all_of(apply("not", part), *(each for each in parts if each is not part))
            yield Goal(edge.source, transition.call, broken_alone, transition)
    if transition.pre.variables:
        yield goal_of(planner.protocol, edge)


async def _round_trip(planner: Planner, route: Route, back: Edge, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    met = await driver.arrive(planner, driver.guess(planner, goal_of(planner.protocol, back)), 0)
    if met and await take(driver, planner, back, met) and await driver.make(planner, goal):
        await probes.observe(driver, planner)


def _overwrite_tasks(stage: Stage, planner: Planner, edge: Edge, name: str) -> Iterator[Task]:
    goal = goal_of(planner.protocol, edge)
    goal = replace(
        goal, condition=all_of(goal.condition, *_really_overwritten(planner, edge, name))
    )
    users = [each for each in proven_transitions(stage, planner) if _uses(each.transition, name)]
    stage.random("users", str(edge), name).shuffle(users)
    # A transition that leaves its state shows most plainly whether its guard held.
    users.sort(key=lambda each: each.target == each.source)
    chosen: Sequence[Edge | None] = users[:MOST_USERS]
    for user in chosen or [None]:
        manner = spare_manner(stage, "overwrite", str(edge), name, str(user))
        if not planner.can_take(edge, manner.patience) or not (
            route := planner.opening(goal, manner)
        ):
            return
        script = partial(_overwrite, planner, edge, route, name, user)
        yield Task("Looking for hidden state", script, manner, calls_for(route))


def _really_overwritten(planner: Planner, edge: Edge, name: str) -> Iterator[Node]:
    held = Reference("variables", (name,))
    yield apply("<>", held, planner.protocol.start_value(name))
    if "result" not in (value := edge.transition.set[name]).roots:
        yield apply("<>", held, value)


def _uses(transition: Transition, name: str) -> bool:
    read = transition.pre.variables | transition.post.variables
    return name in read and not probes.is_observer(transition)


async def _overwrite(
    planner: Planner, edge: Edge, route: Route, name: str, user: Edge | None, errand: Errand
) -> None:
    driver, goal = await errand.reach(planner, route)
    if await take(driver, planner, edge, goal):
        await probes.observe(driver, planner, [name])
        if user:
            await probes.rely_on(driver, planner, user, name)


async def _interrupt(planner: Planner, route: Route, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    calls = list(_bystanders(driver, planner, goal))
    for call in errand.random.sample(calls, min(len(calls), MOST_BYSTANDERS)):
        await call()
    await _send_invalid(driver, goal)
    await driver.make(planner, goal)


async def _send_invalid(driver: Driver, goal: Goal) -> None:
    """The goal's own call, broken in a field that its guard reads."""
    stage = driver.stage
    if not (stage.malicious and (stage.side_by_side or stage.setup)):
        return
    operation = stage.operations[goal.operation or ""]
    read = {each.path for each in goal.condition.references if each.root == "input"}
    flawed = broken(operation.request, goal.base or {}, driver.random)
    fitting = (each for each in flawed if parse_path(each.path) in read)
    for each in islice(fitting, MOST_INVALID) if read else ():
        if stage.binding.breach(operation, each.inputs):
            flaw = Flaw(each.rule, each.phrase, parse_path(each.path))
            for _ in range(2):  # a count that one such call moves may not show yet
                await driver.dialogue.say(Intent(operation, each.inputs, goal.transition, flaw))


def _bystanders(
    driver: Driver, planner: Planner, goal: Goal
) -> Iterator[Callable[[], Awaitable[object]]]:
    protocol, relied_on = planner.protocol, goal.condition.variables
    for edge in protocol.edges_from(goal.state):
        transition = edge.transition
        if transition.call and edge.target == edge.source and relied_on.isdisjoint(transition.set):
            yield partial(driver.make, planner, goal_of(protocol, edge))
    for name in protocol.operations:
        if not protocol.edges_for(goal.state, name):
            yield partial(probes.call_illegally, driver, planner, name, 0)
    for other in (each for each in driver.stage.planners if each is not planner):
        for edge in proven_transitions(driver.stage, other):
            if edge.transition.call not in protocol.operations:
                yield partial(driver.proceed, other, goal_of(other.protocol, edge), 2)
    for operation in operations.free(driver.stage):
        yield partial(operations.call, driver, operation)
