"""Which stored cases a change to the process bears on."""

from collections.abc import Iterable

from certification.engine.processes.cases.judging import played
from certification.engine.processes.cases.model import Case
from certification.engine.processes.partners import Partners
from registry.descriptions.formats.bpel.changes import changes
from registry.descriptions.formats.bpel.model import Process


def touched(cases: Iterable[Case], earlier: Process, later: Process) -> list[Case]:
    """Those that pass something removed, added or changed. Both versions are run isolated."""
    found = changes(earlier, later)
    sides = [
        (Partners(earlier), {*found["removed"], *found["changed"]}),
        (Partners(later), {*found["added"], *found["changed"]}),
    ]
    return [
        case
        for case in cases
        if case.type != 1
        and any(
            each.activity in ids
            for side, ids in sides
            for each in played(case, side).log.happenings
        )
    ]
