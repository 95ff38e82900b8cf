"""Takes transitions while the data is at a limit, or far from how it began."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from certification.engine.conversations.tracker import has_effect
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import (
    calls_for,
    proven_edges,
    proven_transitions,
    spare_manner,
)
from certification.engine.strategies.transitions import take
from registry.descriptions.expressions.nodes import (
    Apply,
    Constant,
    Node,
    Reference,
    Scope,
    all_of,
    apply,
    clauses,
    value_or_null,
)
from registry.descriptions.expressions.operators import ORDERINGS, is_number
from registry.descriptions.model.protocol import Edge, Protocol

MOST_LIMITS = 4
MOST_TOTALS = 4


def at_limits(stage: Stage) -> Iterator[Task]:
    """A full queue or an empty stock may matter to calls whose own guards say nothing of it."""
    for planner in stage.planners:
        for state, limit in _limits(planner.protocol)[:MOST_LIMITS]:
            for edge in proven_edges(stage, planner):
                if edge.source == state and has_effect(edge.transition):
                    yield from _task(stage, planner, edge, [limit])


def well_used(stage: Stage) -> Iterator[Task]:
    """A total that is still at its start value could be reset without anyone seeing it."""
    for planner in stage.planners:
        if totals := list(_totals(planner.protocol))[-MOST_TOTALS:]:
            for edge in proven_transitions(stage, planner):
                if edge.source not in (edge.target, planner.protocol.initial):
                    yield from _task(stage, planner, edge, totals[::-1])


def _limits(protocol: Protocol) -> list[tuple[str, Node]]:
    found: dict[str, tuple[str, Node]] = {}
    for edge in protocol.edges:
        for clause in clauses(edge.transition.pre):
            if isinstance(clause, Apply) and clause.name in ORDERINGS:
                for held, other in (clause.operands, clause.operands[::-1]):
                    if limit := _limit(protocol, held, other):
                        found.setdefault(str(limit), (edge.source, limit))
    return list(found.values())


def _limit(protocol: Protocol, held: Node, other: Node) -> Node | None:
    """That a variable has reached its constant bound, or run out for the inputs that draw on it."""
    first = value_or_null(held, Scope(protocol.variables)) if held.roots == {"variables"} else None
    bound = other.value if isinstance(other, Constant) else 0 if other.references else None
    is_news = is_number(first) and is_number(bound) and first != bound
    return apply("=", held, Constant(bound)) if is_news else None


def _totals(protocol: Protocol) -> Iterator[Node]:
    for name in protocol.variables:
        assigned = (each.set[name] for each in protocol.transitions if name in each.set)
        if any(name in each.variables for each in assigned):
            held = Reference("variables", (name,))
            yield apply("<>", held, protocol.start_value(name))


def _task(stage: Stage, planner: Planner, edge: Edge, wanted: list[Node]) -> Iterator[Task]:
    """With as many of the wanted conditions as go together, if any can be had."""
    manner = spare_manner(stage, "extreme", str(edge), str(wanted[0]))
    goal, route = goal_of(planner.protocol, edge), None
    for condition in wanted if planner.can_take(edge, manner.patience) else ():
        stricter = replace(goal, condition=all_of(goal.condition, condition))
        if found := planner.opening(stricter, manner):
            goal, route = stricter, found
    if route:
        yield Task(
            "Trying boundaries", partial(_take, planner, edge, route), manner, calls_for(route)
        )


async def _take(planner: Planner, edge: Edge, route: Route, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    if await take(driver, planner, edge, goal):
        await probes.observe(driver, planner)
