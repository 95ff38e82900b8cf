"""Plans the route of a task as the task is made, so that runs with one seed plan alike."""

from certification.engine.options import DEFAULT_BUDGET
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.solving.goals import Goal
from certification.engine.solving.planner import Planner, Route
from certification.engine.verdicts.coverage import Item
from registry.descriptions.model.protocol import Edge, Transition
from registry.descriptions.wording import series

INFEASIBLE = "no conversation can bring it about"
REPLANS = 30  # where answers decide the variables, a goal may take many small steps
SPARE_PATIENCE = 5.0  # the longest wait for the sake of a test that is not required
SERIAL_WAITS = 40  # seconds in all that optional tests may wait where cases take turns
LAST_WAIT = 0.85  # the share of the budget after which only tests of time itself still wait
LONG_WAIT = 10


def required_manner(stage: Stage, attempt: int, *purpose: object) -> Manner:
    """The first attempt sends the plainest values, which a service is likeliest to accept."""
    return Manner(stage.random(attempt, *purpose), not attempt, stage.patience, stage.slack)


def spare_manner(stage: Stage, *purpose: object, patience: float = SPARE_PATIENCE) -> Manner:
    return Manner(stage.random(*purpose), False, _rationed(stage, patience), 0.1)


def _rationed(stage: Stage, wanted: float) -> float:
    """Waits that cannot overlap are rationed, or optional tests would take all day."""
    budget = stage.options.max_calls or DEFAULT_BUDGET
    if stage.calls > LAST_WAIT * budget and wanted < LONG_WAIT:
        return 0  # few tasks run at the end of a budget, so little is left to overlap with
    left = stage.patience if stage.side_by_side else max(SERIAL_WAITS - stage.waited, 0)
    return min(wanted, left)


def route_for(
    stage: Stage, planner: Planner, goal: Goal, manner: Manner, item: Item
) -> Route | None:
    """Tries hard, and says on the item why there is none."""
    operation = planner.operations.get(goal.operation or "")
    obstacle = stage.repertoire.obstacle(operation) if operation else ""
    route = None if obstacle else planner.opening(goal, manner)
    if route is None and planner.is_infeasible(goal, hard=True):
        item.status, item.reason = "infeasible", INFEASIBLE
    elif obstacle:
        item.give_up(obstacle)
    elif route is None and (route := planner.distant_opening(goal, manner)) is None:
        item.give_up(_why_not(stage, planner))
    return route


def calls_for(route: Route) -> int:
    """Enough for the route, its goal and the probes after it. The less, the more run at once."""
    return len(route.moves) + 12


def proven_edges(stage: Stage, planner: Planner) -> list[Edge]:
    """The edges that further tests may build on: those that the service was seen to take."""
    items = stage.coverage.items
    return [edge for edge in planner.protocol.edges if items[edge].status == "covered"]


def proven_transitions(stage: Stage, planner: Planner) -> list[Edge]:
    """One such edge for each transition that has a call."""
    first: dict[Transition, Edge] = {}
    for edge in proven_edges(stage, planner):
        first.setdefault(edge.transition, edge)
    return [edge for edge in first.values() if edge.transition.call]


def _why_not(stage: Stage, planner: Planner) -> str:
    reason = "no chain of calls that leads to it was found"
    if planner.protocol.gaps:
        return f"{reason}, and the protocol has parts that cannot be read"
    if barred := [
        name for name in planner.protocol.operations if name not in stage.repertoire.usable
    ]:
        return f"{reason} without {series(barred, 'or')}, which cannot be called"
    if any((each.after or 0) > stage.patience for each in planner.protocol.transitions):
        return f"{reason} with no wait longer than {stage.patience:g} s"
    return reason
