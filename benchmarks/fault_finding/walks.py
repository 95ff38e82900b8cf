"""Two baselines with Audition's protocol, oracle and values. Only the choice of calls differs."""

from functools import partial
from itertools import count

from certification.engine.events import Finished, Found
from certification.engine.run import Run
from certification.engine.running.errand import Task
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.strategies.routes import REPLANS, route_for
from certification.engine.strategies.transitions import take
from certification.engine.verdicts.verdict import report

WALK_LENGTH = 30
BLIND_SHARE = 0.25  # of a random walk's steps: any operation, legal or not


def all_transitions(specification, options):
    return _events(specification, options, _each_transition)


def random_walk(specification, options):
    return _events(specification, options, _walks)


class _Baseline(Run):
    def events_of(self, tasks):
        yield from self.phase(self.budget.within(tasks))
        yield from map(Found, self.stage.findings.news())
        yield Finished(report(self.stage, self.budget.elapsed))


def _events(specification, options, tasks):
    stage = Stage(specification, options)
    try:
        yield from _Baseline(stage).events_of(tasks(stage))
    finally:
        stage.scheduler.close()


def _manner(stage, purpose):
    return Manner(stage.random(purpose), patience=stage.patience, slack=stage.slack)


def _each_transition(stage):
    (planner,) = stage.planners
    for number, edge in enumerate(planner.protocol.edges):
        manner, item = _manner(stage, number), stage.coverage.items[edge]
        if route := route_for(stage, planner, goal_of(planner.protocol, edge), manner, item):
            yield Task("Taking every transition", partial(_cover, edge, route), manner)


async def _cover(edge, route, errand):
    (planner,) = errand.stage.planners
    driver, goal = await errand.reach(planner, route, REPLANS)
    await take(driver, planner, edge, goal)
    # A wait shows nothing until a call is judged in the state that it reaches.
    if edge.transition.after:
        await _legal_step(driver, planner, waits=False)


def _walks(stage):
    return (Task("Walking", _walk, _manner(stage, number), WALK_LENGTH) for number in count())


async def _walk(errand):
    (planner,) = errand.stage.planners
    driver = await errand.begin()
    for _ in range(WALK_LENGTH):
        await driver.dialogue.settle()
        is_stuck = not planner.protocol.edges_from(driver.state(planner))
        if is_stuck or driver.random.random() < BLIND_SHARE:
            await _blind_step(driver, planner)
        else:
            await _legal_step(driver, planner, waits=True)
        if is_stuck:
            return


async def _legal_step(driver, planner, waits):
    """Takes one of the transitions that are open now, each with the same chance."""
    protocol = planner.protocol
    edges = [e for e in protocol.edges_from(driver.state(planner)) if waits or e.transition.call]
    for edge in driver.random.sample(edges, len(edges)):
        if await take(driver, planner, edge, goal_of(protocol, edge)):
            return


async def _blind_step(driver, planner):
    """Any operation of this conversation, with random values."""
    state, protocol = driver.state(planner), planner.protocol
    names = [
        n for n in protocol.operations if state == protocol.initial or not planner.is_untied(n)
    ]
    await driver.make(planner, Goal(state, driver.random.choice(names)))
