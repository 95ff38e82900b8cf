"""What is wrong with a protocol beyond its names. Only what would mislead a run is an error."""

from collections.abc import Iterator

from registry.descriptions.expressions.inference import Inference
from registry.descriptions.expressions.mismatches import mismatches
from registry.descriptions.expressions.nodes import TRUE, Node
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.suite import Case
from registry.descriptions.problems import Place, Problem, did_you_mean

MOST_SOLVED_GUARDS = 500
SOLVER_EFFORT = 200_000  # counted in z3's own steps, so every machine gives the same warnings


def type_problems(protocol: Protocol, interface: Interface) -> Iterator[tuple[Problem, bool]]:
    """Each with whether it is an error."""
    inference = Inference(protocol, interface.operations)
    for each in protocol.transitions:
        # A fault's fields are not those of the answer.
        operation = interface.operations.get(each.call or "")
        nodes = [(each.pre, True)]
        nodes += [] if each.fault else [(each.post, True), *((v, False) for v in each.set.values())]
        yield from _mismatches(each.place, nodes, inference, operation)


def case_problems(case: Case, interface: Interface) -> Iterator[tuple[Problem, bool]]:
    nothing = Inference(Protocol(place=case.place, name="", initial="", transitions=()), {})
    for step in (each for each in case.steps if not each.fault):
        nodes = [(each, True) for each in step.expect]
        yield from _mismatches(step.place, nodes, nothing, interface.operations.get(step.call))


def _mismatches(
    place: Place, nodes: list[tuple[Node, bool]], inference: Inference, operation: Operation | None
) -> Iterator[tuple[Problem, bool]]:
    for node, is_condition in nodes:
        for each in mismatches(node, inference, operation, is_condition):
            yield Problem(place, each.message), each.misleads


def stray_states(protocol: Protocol) -> Iterator[Problem]:
    """States that nothing leads to, and dead ends. Beyond a gap, neither can be told."""
    if protocol.gaps:
        return
    arrivals = {edge.target: edge.transition.place for edge in reversed(protocol.edges)}
    for state in protocol.states:
        leaving = protocol.edges_from(state)
        if state not in protocol.reachable:
            place = leaving[0].transition.place if leaving else protocol.place
            hint = did_you_mean(state, sorted(protocol.reachable)[:200])
            yield Problem(place, f"nothing leads to the state '{state}'.{hint}")
        elif not leaving and state not in protocol.final:
            others = [each for each in protocol.states[:200] if protocol.edges_from(each)]
            hint = did_you_mean(state, others) or " If it is meant to be the end, mark it as final."
            place = arrivals.get(state, protocol.place)
            yield Problem(place, f"nothing leaves the state '{state}'.{hint}")


def impossible_guards(protocol: Protocol, interface: Interface | None) -> Iterator[Problem]:
    """Guards that no input and no value of any variable can meet. This needs z3, and is slow."""
    guarded = [each for each in protocol.transitions if each.pre is not TRUE]
    guarded = [each for each in guarded if not each.pre.is_unreadable][:MOST_SOLVED_GUARDS]
    operations = interface.operations if interface else {}
    inference = Inference(protocol, operations)
    for each in guarded:
        if _is_impossible(protocol, each, inference, operations.get(each.call or "")):
            message = f"'{each.pre}' can never hold, so this transition is never taken."
            yield Problem(each.place, message)


def _is_impossible(
    protocol: Protocol, transition: Transition, inference: Inference, operation: Operation | None
) -> bool:
    import z3  # slow to import

    from registry.descriptions.expressions.terms import Terms, named_term

    variables = {name: named_term(f"${name}") for name in protocol.variables}
    usable = None if operation and operation.defect else operation
    terms = Terms("call", inference, usable, variables, {})
    solver = z3.Solver()
    solver.set(rlimit=SOLVER_EFFORT, timeout=1_000)
    solver.add(terms.condition(transition.pre), *terms.limits)
    return bool(solver.check() == z3.unsat)
