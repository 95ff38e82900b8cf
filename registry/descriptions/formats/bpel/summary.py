"""What a process holds, as plain data for `audition inspect` and the portal's pages."""

from typing import Any

from registry.descriptions.formats.bpel.model import (
    Activity,
    Choice,
    Invoke,
    Process,
    Receive,
    Reply,
)


def summarise(process: Process) -> dict[str, Any]:
    activities = process.activities.values()
    return {
        "kind": "bpel",
        "name": process.name,
        "file": process.file,
        "version": process.version,
        "activities": [_activity(each) for each in activities],
        "invokes": [each.id for each in process.invokes],
        "branches": [arm.id for e in activities if isinstance(e, Choice) for arm in e.options],
        "partners": {
            each.name: list(each.partner.operations) for each in process.links if each.partner
        },
        "offers": list(dict.fromkeys(port.name for port in process.inbound)),
        "extensions": [str(each) for each in process.extensions],
        "warnings": [str(each) for each in (*process.warnings, *process.extensions)],
    }


def operation_of(activity: Activity) -> str:
    """`link.operation`, for an activity that sends or takes a message."""
    if isinstance(activity, Invoke):
        return activity.request.name
    return activity.port.name if isinstance(activity, Receive | Reply) else ""


def _activity(activity: Activity) -> dict[str, Any]:
    return {
        "id": activity.id,
        "kind": activity.kind,
        "line": activity.place.line,
        "operation": operation_of(activity),
    }
