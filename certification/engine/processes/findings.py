"""What a run shows to be wrong with a process, whatever its case expects."""

from collections.abc import Iterator
from dataclasses import dataclass

from certification.engine.processes.running.faults import Fault
from certification.engine.processes.running.instance import Happening, Instance
from registry.descriptions.files.xml import local
from registry.descriptions.formats.bpel.model import Process, Throw
from registry.descriptions.model.suite import Level


@dataclass(frozen=True, slots=True)
class Finding:
    """`activity` is the id of the one to look at."""

    check: str
    level: Level
    activity: str
    message: str


def on_ending(process: Process, instance: Instance, askers: dict[str, str]) -> Iterator[Finding]:
    """`askers` has, for each operation still owed a reply, the activity that took its request."""
    ending = instance.ending
    cause = ending.__cause__ if ending and isinstance(ending.__cause__, Fault) else ending
    where = (ending.activity if ending else "") or process.root.id
    is_missing_reply = isinstance(cause, Fault) and local(cause.name) == "missingReply"
    if isinstance(cause, Fault) and not is_missing_reply:
        source = process.activities.get(where)
        is_meant = isinstance(source, Throw) and source.fault == cause.name
        is_slip = cause.is_standard and not is_meant
        reason = f": {cause.reason.rstrip('.')}" if cause.reason else ""
        message = f"Nobody handles {local(cause.name)} from {where}{reason}"
        yield Finding("unhandled-fault", "must" if is_slip else "should", where, message)
    if instance.outcome == "stuck":
        yield Finding("deadlock", "must", where, "Its activities wait for each other for ever")
    for operation, taker in (
        askers.items() if instance.outcome not in ("waiting", "overran") else ()
    ):
        message = f"The caller of {operation} is left without a reply"
        yield Finding("no-reply", "must" if is_missing_reply else "should", taker, message)


def on_happening(happening: Happening) -> Finding | None:
    where, detail = happening.activity, happening.detail
    if happening.kind == "uncompensated":
        message = f"{where} had completed, and {detail} ends without compensating it"
        return Finding("uncompensated", "should", where, message)
    if happening.kind == "tolerated":
        message = f"{where} {detail}. By the standard that is a selectionFailure"
        return Finding("portability", "should", where, message)
    return None
