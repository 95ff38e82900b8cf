"""What a specification holds, as plain data for `audition inspect` and the portal's pages."""

from typing import Any

from registry.descriptions.interface import Operation
from registry.descriptions.protocol import Protocol
from registry.descriptions.specification import Parts


def summarise(parts: Parts) -> dict[str, Any]:
    interface = parts.interface
    operations = interface.operations.values() if interface else ()
    # Overloaded operations share an entry.
    by_name = {(each.group, each.declared_name): each for each in reversed(list(operations))}
    warnings = [*(interface.lint() if interface else ()), *parts.warnings]
    return {
        "kind": interface.kind if interface else "protocol" if parts.protocols else "suite",
        "name": parts.name,
        "version": parts.version,
        "documentation": parts.description,
        "operations": [_operation(each) for each in reversed(by_name.values())],
        "machines": [_machine(protocol) for protocol in parts.protocols],
        "cases": [
            {"suite": suite.name, "name": case.name, "steps": len(case.steps)}
            for suite in parts.suites
            for case in suite.cases
        ],
        "params": parts.params,
        "warnings": list(dict.fromkeys(map(str, warnings))),
    }


def _operation(operation: Operation) -> dict[str, Any]:
    return {
        "name": operation.name,
        "group": operation.group,
        "documentation": operation.documentation,
        "safe": operation.safe,
        "faults": list(operation.faults),
        "defect": str(operation.defect or ""),
    }


def _machine(protocol: Protocol) -> dict[str, Any]:
    return {
        "name": protocol.name,
        "file": protocol.place.file,
        "states": list(protocol.states),
        "transitions": [
            {"from": ", ".join(each.sources), "to": each.to or "", "label": each.label}
            for each in protocol.transitions
        ],
    }
