"""Calls that show where the service really is, and what it really holds."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from random import Random

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.tracker import has_effect
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import Planner
from certification.engine.strategies import situations
from registry.descriptions.expressions.nodes import TRUE, Reference, all_of, apply, none_of
from registry.descriptions.model.protocol import Edge, Protocol, Transition

MOST_OBSERVERS = 2
FARTHEST = 7


def is_observer(transition: Transition) -> bool:
    return bool(transition.post.variables) and not (has_effect(transition) or transition.fault)


def assigned(transitions: Iterable[Transition]) -> set[str]:
    return {name for transition in transitions for name in transition.set}


def stirring(protocol: Protocol, edge: Edge) -> Goal:
    """The edge's goal, wishing for values that really change the variables."""
    goal = goal_of(protocol, edge)
    changes = [
        apply("<>", value, Reference("variables", (name,)))
        for name, value in edge.transition.set.items()
        if "input" in value.roots and "result" not in value.roots
    ]
    wishes = (all_of(*changes, *goal.wishes[:1]),) if changes else ()
    return Goal(goal.state, goal.operation, goal.condition, goal.transition, wishes + goal.wishes)


def daring(planner: Planner, edge: Edge, random: Random, chance: float = 0.6) -> Goal:
    """The stirring goal, by `chance` wishing for a boundary first."""
    goal = stirring(planner.protocol, edge)
    if random.random() >= chance:
        return goal
    found = [each.condition for each in situations.boundaries(planner, edge.transition)]
    found = [each for each in found if "input" in each.roots and "clocks" not in each.roots]
    return replace(goal, wishes=(*random.sample(found, min(len(found), 3)), *goal.wishes))


def illegal_goals(planner: Planner, state: str, operation: str) -> list[Goal]:
    """Ways to call an operation illegally in a state, each wrong in one way only.

    The last asks for nothing but that the call is illegal.
    """
    protocol = planner.protocol
    named = protocol.operations[operation]
    guards = [edge.transition.pre for edge in protocol.whole.edges_for(state, operation)]
    if TRUE in guards or (state != protocol.initial and planner.is_untied(operation)):
        return []
    illegal = none_of(*guards)
    elsewhere = [each for each in named if state not in each.sources]
    elsewhere.sort(key=lambda each: each.fault is not None)
    wishes = tuple(each.pre for each in elsewhere)
    strict = [each.pre for each in elsewhere if each.fault is None and each.pre is not TRUE]
    goals = [Goal(state, operation, all_of(illegal, pre), named[0]) for pre in strict[:2]]
    return [*goals, Goal(state, operation, illegal, named[0], wishes)]


async def call_illegally(
    driver: Driver, planner: Planner, operation: str, most_moves: int = 2
) -> bool:
    state = driver.state(planner)
    if driver.stage.malicious:
        for goal in illegal_goals(planner, state, operation):
            if await driver.proceed(planner, goal, most_moves):
                return True
    return False


async def observe(
    driver: Driver, planner: Planner, variables: Collection[str] | None = None
) -> None:
    """Reads data back with the calls that change nothing."""
    await driver.dialogue.settle()
    edges = [
        edge
        for edge in planner.protocol.edges_from(driver.state(planner))
        if is_observer(edge.transition)
        if variables is None or not edge.transition.post.variables.isdisjoint(variables)
    ]
    for edge in driver.random.sample(edges, min(len(edges), MOST_OBSERVERS)):
        await driver.make(planner, goal_of(planner.protocol, edge))


async def read_back(driver: Driver, planner: Planner, variables: Collection[str]) -> None:
    """Observes these variables, and goes further only for those that no observer here reads."""
    unseen = set(variables) - _observable(planner, driver.state(planner))
    if variables:
        await observe(driver, planner, variables)
    await _consult(driver, planner, unseen, 1)


def _observable(planner: Planner, state: str) -> set[str]:
    transitions = (edge.transition for edge in planner.protocol.edges_from(state))
    return {name for each in transitions if is_observer(each) for name in each.post.variables}


async def reveal(driver: Driver, planner: Planner, variables: Collection[str]) -> None:
    """Observes, and goes on to a nearby call whose answer is worked out from these variables."""
    await observe(driver, planner, variables or None)
    await _consult(driver, planner, variables, 2)


async def _consult(driver: Driver, planner: Planner, variables: Collection[str], most: int) -> None:
    protocol, state = planner.protocol, driver.state(planner)
    near = {state, *(edge.target for edge in protocol.edges_from(state) if edge.transition.call)}
    readers = [
        edge
        for edge in protocol.edges
        if edge.source in near and not edge.transition.fault
        if not edge.transition.post.variables.isdisjoint(variables)
        if edge.source != state or not is_observer(edge.transition)
    ]
    driver.random.shuffle(readers)
    # A call that stays put first, since one that moves on may leave the others behind.
    readers.sort(key=lambda edge: (edge.source != state, edge.target != state))
    seen: set[Transition] = set()
    for edge in readers:
        is_at_hand = not seen or edge.source == driver.state(planner)
        is_wanted = is_at_hand and len(seen) < most and edge.transition not in seen
        if is_wanted and await driver.proceed(planner, goal_of(protocol, edge), most_moves=1):
            seen.add(edge.transition)


async def rely_on(driver: Driver, planner: Planner, edge: Edge, variable: str) -> None:
    """Goes on to a transition that uses the variable, even if that takes several calls."""
    goal = daring(planner, edge, driver.random)
    if variable in edge.transition.post.variables:
        goal = stirring(planner.protocol, edge)
    route = driver.plan(planner, goal)
    if route and len(route.moves) <= FARTHEST and (met := await driver.arrive(planner, route, 0)):
        await driver.make(planner, met)


async def _lean_on_hidden(driver: Driver, planner: Planner, variables: Collection[str]) -> bool:
    """Relies on those of these variables that only guards reveal. False if there are none."""
    edges = [each for each in planner.protocol.edges if each.transition.call]
    shown = {name for edge in edges for name in edge.transition.post.variables}
    guarded = {name for edge in edges for name in edge.transition.pre.variables}
    hidden = sorted(guarded.intersection(variables) - shown)
    for name in driver.random.sample(hidden, min(len(hidden), 2)):
        users = [edge for edge in edges if name in edge.transition.pre.variables]
        driver.random.shuffle(users)
        plainest = min(users, key=lambda e: (bool(e.transition.fault), e.target == e.source))
        await rely_on(driver, planner, plainest, name)
    return bool(hidden)


async def tell_apart(driver: Driver, planner: Planner, suspect: str) -> bool:
    """Makes a call whose right answer here differs from the one in the `suspect` state."""
    await driver.dialogue.settle()
    protocol, state = planner.protocol, driver.state(planner)
    if state == suspect:
        return False

    def faults(where: str, operation: str) -> set[str | None]:
        return {edge.transition.fault for edge in protocol.edges_for(where, operation)}

    differing = [
        name for name in protocol.operations if faults(state, name) != faults(suspect, name)
    ]
    driver.random.shuffle(differing)
    for name in differing:
        works_only_there = None in faults(suspect, name) and not faults(state, name)
        if works_only_there and await call_illegally(driver, planner, name):
            return True
    edges = [edge for name in differing for edge in protocol.edges_for(state, name)]
    for edge in sorted(
        edges, key=lambda each: (each.transition.fault is not None, each.target != state)
    ):
        there = faults(suspect, edge.transition.call or "")
        differs = edge.transition.fault not in there
        if differs and await driver.make(planner, goal_of(protocol, edge)):
            return True
    return False


async def check_arrival(driver: Driver, planner: Planner, edge: Edge) -> None:
    """After a transition: is the data right, and is the state neither the old nor a sibling's?"""
    await observe(driver, planner, assigned([edge.transition]) or None)
    siblings = planner.protocol.edges_for(edge.source, edge.transition.call)
    for suspect in dict.fromkeys([edge.source, *(each.target for each in siblings)]):
        if driver.state(planner) == edge.target:
            await tell_apart(driver, planner, suspect)


async def check_unchanged(
    driver: Driver, planner: Planner, operation: str, deeply: bool = False
) -> None:
    """After a refusal: did the call take effect all the same?"""
    named = planner.protocol.operations.get(operation, [])
    state, variables = driver.state(planner), assigned(named)
    if state == planner.protocol.initial and planner.protocol.tokens:
        return  # there is no conversation yet that it could have changed
    if variables:
        await observe(driver, planner, variables)
    # Before any call that could overwrite what the refusal may have changed.
    if deeply and await _lean_on_hidden(driver, planner, variables):
        return
    if targets := [each.to for each in named if each.to and each.to != state]:
        await tell_apart(driver, planner, driver.random.choice(targets))
    await _consult(driver, planner, variables - _observable(planner, state), 1)
