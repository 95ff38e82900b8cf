"""Keeps what a drawing leaves open from ever counting against a service.

An unreadable `pre` makes a call neither legal nor illegal, and ends the conversation with a doubt.
Everything that is not known is therefore moved there.
"""

from collections import defaultdict
from dataclasses import replace

from registry.descriptions.expressions.nodes import TRUE, Node, all_of, conjuncts
from registry.descriptions.formats.drawings.phrases import Phrasebook
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.problems import Place


def doubt_unset(protocol: Protocol, unset: set[str], book: Phrasebook) -> None:
    """A variable without a start value may be read only where every way there has set it."""
    lacking, waiting = {protocol.initial: unset}, [protocol.initial]
    while waiting:
        for edge in protocol.edges_from(state := waiting.pop()):
            still = lacking[state] - edge.transition.set.keys()
            if edge.target not in lacking or not still <= lacking[edge.target]:
                lacking[edge.target] = still | lacking.get(edge.target, set())
                waiting.append(edge.target)
    for edge in protocol.edges:
        transition = edge.transition
        nodes = (transition.pre, transition.post, *transition.set.values())
        read = {name for each in nodes for name in each.variables}
        for name in sorted(read & lacking.get(edge.source, set()))[:1]:
            message = (
                f"the variable '{name}' is read before it has a value."
                " Give it a start value under 'variables' in audition.yaml."
            )
            transition.pre = all_of(book.doubt(transition.place, message), transition.pre)


def doubt_rivals(transitions: list[Transition], book: Phrasebook) -> None:
    """A protocol takes the first transition that fits, where a drawing allows either."""
    outcomes: dict[tuple[object, ...], tuple[object, ...]] = {}
    for each in transitions:
        inputs = frozenset((path, str(value)) for path, value in each.inputs.items())
        cause = (each.sources, each.label, str(each.post), inputs)
        outcome = (each.to or each.sources[0], {n: str(value) for n, value in each.set.items()})
        if outcomes.setdefault(cause, outcome) != outcome and not each.pre.is_unreadable:
            message = (
                f"'{each.label}' has two outcomes in '{each.sources[0]}', and no answer tells"
                " which it was. Add conditions that do."
            )
            each.pre = all_of(each.pre, book.doubt(each.place, message))


def guarded(transitions: list[Transition], blind: dict[str, Node]) -> list[Transition]:
    """An unbound transition may be any call, or happen by itself. Where one starts, every call of
    the protocol is undecided, and time takes the conversation no further."""
    for each in transitions:
        # An unread effect or postcondition may well mean that the call is refused.
        unread = [n for n in (*conjuncts(each.post), *each.set.values()) if n.is_unreadable]
        each.pre = all_of(each.pre, *unread[:1])
        each.post = all_of(*(n for n in conjuncts(each.post) if not n.is_unreadable))
        each.set = {name: value for name, value in each.set.items() if not value.is_unreadable}
        if each.after and each.pre.is_unreadable:
            blind.setdefault(each.sources[0], _reason(each.pre))
    calls = {each.call: each.place for each in transitions if each.call}
    kept = [each for each in transitions if not (each.after and each.sources[0] in blind)]
    return kept + undecided(calls, blind)


def undecided(calls: dict[str, Place], blind: dict[str, Node]) -> list[Transition]:
    by_reason = defaultdict(list)
    for state, reason in blind.items():
        by_reason[reason].append(state)
    return [
        Transition(place=place, sources=tuple(states), call=call, pre=reason)
        for reason, states in by_reason.items()
        for call, place in calls.items()
    ]


def merged(transitions: list[Transition]) -> tuple[Transition, ...]:
    """Neighbours that differ only in where they start become one."""
    kept: list[Transition] = []
    for each in transitions:
        if (
            kept
            and _essence(kept[-1]) == _essence(each)
            and each.sources[0] not in kept[-1].sources
        ):
            kept[-1] = replace(kept[-1], sources=kept[-1].sources + each.sources)
        else:
            kept.append(each)
    return tuple(kept)


def _essence(each: Transition) -> tuple[object, ...]:
    texts = [str(node) for node in each.expressions]
    keys = (each.to, each.call, each.after, each.fault, each.within, each.reset, each.level)
    return (*keys, each.requirement, [*each.set, *each.inputs], texts)


def _reason(condition: Node) -> Node:
    return next((each for each in reversed([*condition.walk()]) if each.is_unreadable), TRUE)
