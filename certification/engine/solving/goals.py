"""What a conversation sets out to do, and the moves that get it there."""

from dataclasses import dataclass
from functools import reduce

from registry.descriptions.expressions.nodes import (
    TRUE,
    Apply,
    Constant,
    Node,
    Reference,
    all_of,
    apply,
    conjuncts,
    none_of,
    replaced,
)
from registry.descriptions.model.protocol import Edge, Protocol, Transition
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.values.shapes import Fields


@dataclass(frozen=True, eq=False)
class Goal:
    """To be in `state`, able to call `operation` (if one is named) so that `condition` holds.

    The call carries the inputs of `transition`, starts from the values `base`, and meets the
    first of `wishes` that it can. With `near`, it only just misses that other condition.
    """

    state: str
    operation: str | None = None
    condition: Node = TRUE
    transition: Transition | None = None
    wishes: tuple[Node, ...] = ()
    base: Fields | None = None
    near: Node | None = None


@dataclass(frozen=True, slots=True)
class Move:
    """A planned transition. Its values are chosen anew, from `base`, when it is really made."""

    edge: Edge
    base: Fields | None = None
    wish: Node | None = None
    outcome: Node | None = None  # what the wish is for, should other values have to achieve it


def goal_of(protocol: Protocol, edge: Edge) -> Goal:
    """To take this transition, rather than an earlier one that would fit the same answer."""
    transition = edge.transition
    siblings = protocol.whole.edges_for(edge.source, transition.call)
    earlier = [each.transition for each in siblings[: siblings.index(edge)]]
    if transition.call is None:
        earlier = [e.transition for e in siblings if _preempts(e.transition, transition)]
    hiding = [each for each in earlier if _fits_alike(each, transition)]
    condition = all_of(transition.pre, none_of(*(each.pre for each in hiding)))
    others = [each.transition.pre for each in siblings if each is not edge]
    wishes = (none_of(*others),) if others and transition.call else ()
    return Goal(edge.source, transition.call, condition, transition, wishes)


def wishes_along(path: list[Edge], condition: Node) -> list[Node | None]:
    """For each edge, what its inputs must be for the variables to meet the condition at the end.

    Works backwards through the assignments, with the parts that ask only about variables.
    """
    wanted = [each for each in conjuncts(condition) if each.roots <= {"variables", "params"}]
    wishes: list[Node | None] = []
    for edge in reversed(path):
        earlier = [_before(each, foreseen(edge.transition)) for each in wanted]
        own = [each for each in earlier if "input" in each.roots and "result" not in each.roots]
        wanted = [each for each in earlier if each.roots <= {"variables", "params"}]
        wishes.append(all_of(*own) if own else None)
    return wishes[::-1]


def foreseen(transition: Transition) -> dict[str, Node]:
    """Its assignments, with each field of the answer that `post` fixes put in terms of the call."""
    fixed = {
        str(part.operands[0]): part.operands[1]
        for part in conjuncts(transition.post)
        if isinstance(part, Apply) and part.name == "=" and "result" not in part.operands[1].roots
    }
    assignments = dict(transition.set)
    for name, value in transition.set.items():
        for told in (each for each in value.references if each.root == "result"):
            assignments[name] = replaced(assignments[name], told, fixed.get(str(told), told))
    return assignments


def _before(node: Node, assignments: dict[str, Node]) -> Node:
    if node.variables.isdisjoint(assignments):
        return node
    if isinstance(node, Apply):
        return Apply(node.name, tuple(_before(each, assignments) for each in node.operands))
    assert isinstance(node, Reference)
    name, *rest = node.path
    value = assignments[str(name)]
    if isinstance(value, Reference):
        return Reference(value.root, (*value.path, *rest))
    return reduce(lambda base, key: apply("index", base, Constant(key)), rest, value)


def _preempts(one: Transition, other: Transition) -> bool:
    return bool(one.to) and (one.after or 0) < (other.after or 0)


def _fits_alike(earlier: Transition, later: Transition) -> bool:
    same_fault = earlier.fault == later.fault or (earlier.fault == ANY_FAULT and later.fault)
    return bool(same_fault) and (earlier.post is TRUE or str(earlier.post) == str(later.post))
