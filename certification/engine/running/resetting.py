"""Where cases share one state of the service, brings it back to `initial` between them."""

from contextlib import suppress
from dataclasses import replace
from time import monotonic

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over, Purse, Spent
from certification.engine.conversations.replay import replay, script_of
from certification.engine.conversations.tracker import Position, Span
from certification.engine.judging.findings import Suspicion
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import Planner
from certification.engine.suites.cue import Cue
from certification.engine.suites.player import play
from portal.network.client import Line
from portal.network.messages import Failure
from registry.descriptions.expressions.nodes import Node, Reference, Scope, all_of, apply

REPLANS = 10
NO_WAY_BACK = (
    "Cases must take turns here, and nothing returns the service to its initial state. "
    "Add a 'setup' to the protocol, or a token that separates conversations."
)
STATE_UNKNOWN = (
    "Cases must take turns here, and after the last answer the service's state is not known. "
    "With a 'setup' in the protocol, the run could have gone on."
)


async def prepare_service(stage: Stage, line: Line, purse: Purse) -> list[Position] | None:
    """Where the protocols stand for a new case; None where that is their very start."""
    if stage.side_by_side:
        return None
    return await set_up(stage, line, purse) if stage.setup else stage.shared.standing


async def set_up(stage: Stage, line: Line, purse: Purse) -> list[Position] | None:
    variables = {k: v for each in stage.planners for k, v in each.protocol.variables.items()}
    scope = Scope(variables, stage.options.params)
    for step in stage.setup:
        if step.call not in stage.repertoire.usable:
            stage.halt(f"The protocol's setup needs {step.call}, which cannot be called.")
            raise Spent
        await _play_step(stage, line, purse, Cue(stage, step), scope)
    if not any(step.set for step in stage.setup):
        return None
    now = Span(monotonic(), monotonic())
    return [
        each.tracker.start(now, {name: scope.variables[name] for name in each.protocol.variables})
        for each in stage.planners
    ]


async def _play_step(stage: Stage, line: Line, purse: Purse, cue: Cue, scope: Scope) -> None:
    """A step that the protocol names may be illegal just now, and then is rightly refused."""
    own = Purse(1, kept=[])
    conversation = Conversation(stage, line, own)
    try:
        await play(conversation, [cue], scope)
    except Over:
        answer = conversation.turns[-1].answer
        is_named = any(cue.step.call in each.protocol.operations for each in stage.planners)
        if not (answer and answer.outcome is Outcome.REFUSAL and is_named):
            cause = own.kept[0].charge.message if own.kept else f"{cue.step.call} did not succeed."
            stage.halt(f"The protocol's setup failed: {cause}", conversation.turns)
            raise Spent from None
    finally:
        purse.spent += own.spent


async def restore_service(driver: Driver) -> None:
    stage, dialogue = driver.stage, driver.dialogue
    if stage.side_by_side or stage.setup or not stage.planners or not dialogue.turns:
        return
    if (
        stage.shared.cookies_matter
        and dialogue.line.has_cookies()
        and await _cookies_separate(driver)
    ):
        stage.side_by_side = True
        return
    with suppress(Over):
        if not dialogue.is_over and all([await _go_home(driver, each) for each in stage.planners]):
            await dialogue.settle()
            if all(driver.state(each) == each.protocol.initial for each in stage.planners):
                stage.shared.standing = list(dialogue.positions.values())
                return
    await _repeat_unanswered(dialogue)
    stage.halt(STATE_UNKNOWN if dialogue.is_over else NO_WAY_BACK)


async def _repeat_unanswered(dialogue: Dialogue) -> None:
    """The conversation cannot be replayed, so its last call alone must show that it recurs."""
    stage, last = dialogue.stage, dialogue.turns[-1]
    if last.response.failure not in (Failure.DROPPED, Failure.TIMED_OUT):
        return
    stage.client.hang_up()
    again: list[Suspicion] = []
    with suppress(Over):
        conversation = Conversation(stage, dialogue.line, Purse(1, again))
        await conversation.exchange(last.intent, last.request, frozenset())
    for each in again:
        if first := stage.findings.unproven.get(each.key):
            stage.findings.prove(first)


async def _go_home(driver: Driver, planner: Planner) -> bool:
    """Restores the variables too where calls can; otherwise the next case inherits them."""
    initial = planner.protocol.initial
    route = None
    if planner not in driver.stage.shared.unrestorable:
        route = driver.plan(planner, Goal(initial, condition=_as_at_first(planner)))
        if route is None:
            driver.stage.shared.unrestorable.add(planner)
    if route and await driver.arrive(planner, route, REPLANS):
        return True
    return await driver.arrive(planner, driver.plan(planner, Goal(initial)), REPLANS) is not None


def _as_at_first(planner: Planner) -> Node:
    values = planner.protocol.variables.items()
    return all_of(
        *(
            apply(
                "=",
                Reference("variables", (name,)),
                planner.protocol.start_value(name),
            )
            for name, value in values
            if value is not None
        )
    )


async def _cookies_separate(driver: Driver) -> bool:
    """A load balancer sets cookies too, so tries whether a caller without them starts afresh."""
    stage, first = driver.stage, driver.dialogue
    if first.is_over:
        last = first.turns[-1].answer
        return last is not None and last.outcome is not Outcome.BARRIER
    if all(
        (position.state, position.variables) == (each.protocol.initial, each.protocol.variables)
        for each, position in first.positions.items()
    ):
        return False
    second = Driver(
        Dialogue(stage, stage.client.line(), Purse(len(first.turns), [])), driver.manner
    )
    is_telling = False
    with suppress(Over, Spent):
        for planner, goal in _telling_calls(driver):
            is_telling = True
            if is_telling := await second.make(planner, goal) is not None:
                break
        else:
            await replay(second, script_of(first.turns))
    first.purse.spent += second.dialogue.purse.spent
    if not second.dialogue.is_over and not is_telling:
        return True
    try:
        for turn in second.dialogue.turns:
            first.follow(turn, turn.answer, judging=False) if turn.answer else first.end()
    except Over:
        last = second.dialogue.turns[-1].answer
        return last is not None and last.outcome is not Outcome.BARRIER
    stage.shared.cookies_matter = False
    return False


def _telling_calls(driver: Driver) -> list[tuple[Planner, Goal]]:
    """Calls that are legal at the start, and illegal where the first conversation stands."""
    return [
        (planner, replace(goal_of(planner.protocol, edge), wishes=()))
        for planner in driver.stage.planners
        for edge in planner.protocol.edges_from(planner.protocol.initial)
        if edge.transition.call and not edge.transition.fault
        if not planner.protocol.edges_for(driver.state(planner), edge.transition.call)
    ]
