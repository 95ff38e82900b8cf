"""Which activities of a process may run at the same time, and the variables that they share."""

from graphlib import TopologicalSorter
from itertools import permutations

from registry.descriptions.formats.bpel.data import Variable
from registry.descriptions.formats.bpel.model import (
    Activity,
    Flow,
    ForEach,
    Process,
    Scope,
    read_by,
    written_by,
)


def in_order(flow: Flow) -> dict[Activity, set[Activity]]:
    """Its members, each after those that its links make it wait for, and with them."""
    sources = {link: each for each in flow.members for link in each.sources}
    direct = {e: [sources[link] for link in e.targets if link in sources] for e in flow.members}
    found: dict[Activity, set[Activity]] = {}
    for each in TopologicalSorter(direct).static_order():
        found[each] = set(direct[each]).union(*(found[earlier] for earlier in direct[each]))
    return found


def racing(process: Process) -> set[Variable]:
    """The variables whose values may depend on the order in which an engine happens to work."""
    found: set[Variable] = set()
    for activity in process.activities.values():
        if isinstance(activity, Flow):
            earlier = in_order(activity)
            written = {each: written_by(each) for each in earlier}
            used = {each: written[each] | read_by(each) for each in earlier}
            for one, other in permutations(earlier, 2):
                if one not in earlier[other] and other not in earlier[one]:
                    found |= written[one] & used[other]
        elif isinstance(activity, ForEach) and activity.is_parallel:
            found |= _shared(activity.body)
        elif isinstance(activity, Scope):
            for arm in activity.events:
                assert arm.activity
                own = arm.activity.declared if isinstance(arm.activity, Scope) else []
                received = set(arm.port.variables if arm.port else ()) - set(own)
                found |= received | _shared(arm.activity)
                found |= read_by(arm.activity) & written_by(activity.body)
    return found & read_by(process.root)


def _shared(activity: Activity) -> set[Variable]:
    """What it writes and does not own. It may run beside another of its own kind."""
    scopes = (each for each in activity.walk() if isinstance(each, Scope))
    return written_by(activity) - {each for scope in scopes for each in scope.declared}
