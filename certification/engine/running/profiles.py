"""What a profile means for a run.

What it leaves out is neither demanded nor forbidden: a service may offer it or not. So it is not
tried, and a conversation that may have met it all the same is judged no further.
"""

from dataclasses import replace

from certification.engine.bindings.base import Answer
from certification.engine.conversations.tracker import Call, Position, Tracker
from certification.engine.options import OptionError
from registry.descriptions.expressions.nodes import value_or_null
from registry.descriptions.model.protocol import Edge, Excerpt, Protocol
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import Specification
from registry.descriptions.wording import series


def within_profile(specification: Specification, name: str) -> Specification:
    """What a run of this profile tests. Without a name, that is all."""
    if not name:
        return specification
    if name not in (known := specification.profiles):
        others = f" It has {series(known)}." if known else " Leave the profile out."
        hint = did_you_mean(name, known) or others
        raise OptionError(f"The specification has no profile '{name}'.{hint}")
    reach, interface = specification.reach_of(name), specification.interface
    cases, operations = set(reach.cases), {n: interface.operations[n] for n in reach.operations}
    suites = (
        replace(suite, cases=tuple(each for each in suite.cases if each in cases))
        for suite in specification.suites
    )
    protocols: list[Protocol] = [*reach.protocols]
    return replace(
        specification,
        interface=replace(interface, operations=operations),
        protocols=protocols if any(each.edges or each.gaps for each in protocols) else [],
        suites=[each for each in suites if each.cases],
        requirements={n: specification.requirements[n] for n in known[name].requirements},
    )


def would_leave_profile(tracker: Tracker, position: Position, call: Call) -> bool:
    """Whether the call is legal, but only by transitions that the profile leaves out."""
    if not isinstance(protocol := tracker.protocol, Excerpt):
        return False
    scope = tracker.scope(position, call.when.earliest, call.inputs)
    edges = protocol.whole.edges_for(position.state, call.operation)
    legal = [each for each in edges if value_or_null(each.transition.pre, scope)]
    return bool(legal) and protocol.kept.isdisjoint(legal)


def has_left_profile(tracker: Tracker, position: Position, call: Call, answer: Answer) -> bool:
    """Whether a transition that the profile leaves out may account for the answer."""
    protocol = tracker.protocol
    if not (isinstance(protocol, Excerpt) and call.operation in protocol.whole.operations):
        return False
    met: list[Edge] = []
    for ruling in Tracker(protocol.whole, tracker.params).rulings(position, call, answer):
        met += (*ruling.before.lapsed, *([ruling.taken] if ruling.taken else ruling.legal))
    return not protocol.kept.issuperset(met)
