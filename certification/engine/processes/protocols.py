"""Checks a process's calls to one partner against that partner's protocols."""

from contextlib import suppress
from dataclasses import dataclass, replace

from certification.engine.bindings.base import Answer
from certification.engine.bindings.serving import Heard, Incoming
from certification.engine.bindings.soap.binding import SoapBinding
from certification.engine.bindings.soap.serving import SoapServing
from certification.engine.conversations.tracker import Call, Position, Span, Tracker, fault_fits
from certification.engine.processes.mocking import headers_of
from certification.engine.processes.partners import Partner
from portal.network.messages import Request, Response
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.specification import Specification
from registry.descriptions.wording import series


@dataclass
class _Track:
    """Once an answer has departed from the protocol, its variables are no longer to be trusted,
    and only the order of calls is judged. Without a `position`, nothing is."""

    tracker: Tracker
    position: Position | None
    is_trusted: bool = True


class Referee:
    def __init__(self, specification: Specification, partner: Partner, now: float) -> None:
        self._serving = SoapServing(specification.interface)
        self._binding = SoapBinding(specification.interface, "")
        trackers = (Tracker(each, partner.params) for each in specification.protocols)
        has_params = specification.params.keys() <= partner.params.keys()
        self._tracks = [_Track(each, each.start(Span(now, now)), has_params) for each in trackers]

    def objection(self, request: Request, response: Response | None, now: float) -> str:
        """Why the call was illegal, if it was. Without a response its effect is not known."""
        heard = self._serving.read(Incoming("POST", "/", headers_of(request), request.body or b""))
        if not isinstance(heard, Heard):
            return ""
        operation = heard.responder.operation
        call = Call(operation.name, heard.inputs, Span(now, now))
        answer = self._binding.decode(operation, response) if response else None
        tracks = [e for e in self._tracks if operation.name in e.tracker.protocol.operations]
        for each in tracks if heard.breach else ():
            each.is_trusted = False
        reasons = [_follow(each, call, answer) for each in tracks]
        return reasons[0] if reasons and all(reasons) else ""


def _follow(track: _Track, call: Call, answer: Answer | None) -> str:
    tracker, before = track.tracker, track.position
    track.position = None
    if before is None:
        return ""
    with suppress(Undefined):
        positions = tracker.possible(before, call.when)
        edges = [
            (p, e) for p in positions for e in tracker.protocol.edges_for(p.state, call.operation)
        ]
        if track.is_trusted:
            scopes = ((p, e, tracker.scope(p, call.when.latest, call.inputs)) for p, e in edges)
            edges = [(p, e) for p, e, scope in scopes if e.transition.pre.holds(scope)]
        if not edges:
            return _why_not(tracker, positions[-1], call)
        if answer is None:
            return ""
        rulings = tracker.rulings(before, call, answer) if track.is_trusted else []
        track.position = next((each.after for each in rulings if each.after), None)
        fitting = [(p, e) for p, e in edges if fault_fits(e.transition.fault, answer)]
        if track.position is None and len({edge.target for _, edge in fitting}) == 1:
            position, edge = fitting[0]
            moved = replace(position, state=edge.target, entered=call.when)
            track.position, track.is_trusted = None if tracker.is_timed else moved, False
    return ""


def _why_not(tracker: Tracker, position: Position, call: Call) -> str:
    protocol, name = tracker.protocol, call.operation
    if edges := protocol.edges_for(position.state, name):
        needs = series((str(each.transition.pre) for each in edges), "or")
        return f"in state '{position.state}' {protocol.name} allows {name} only if {needs}"
    states = (f"'{each}'" for each in protocol.states if protocol.edges_for(each, name))
    return f"{protocol.name} allows {name} in {series(states, 'or')}, not in '{position.state}'"
