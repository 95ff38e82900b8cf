"""What a specification holds, as plain data for `audition inspect` and the portal's pages."""

from typing import TYPE_CHECKING, Any

from registry.descriptions.checking.lint import impossible_guards
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.specification import Parts, Specification

if TYPE_CHECKING:
    from registry.descriptions.formats.drawings.drawing import Drawing


def summarise(parts: Parts) -> dict[str, Any]:
    interface = parts.interface
    operations = interface.operations.values() if interface else ()
    # Overloaded operations share an entry.
    by_name = {(each.group, each.declared_name): each for each in reversed(list(operations))}
    warnings = [*(interface.lint() if interface else ()), *parts.warnings]
    warnings += [each for p in parts.protocols for each in impossible_guards(p, interface)]
    drawings = {each.protocol: _drawn(each) for each in parts.drawings}
    return {
        "kind": interface.kind if interface else "protocol" if parts.protocols else "suite",
        "name": parts.name,
        "version": parts.version,
        "documentation": parts.description,
        "operations": [_operation(each) for each in reversed(by_name.values())],
        "machines": [_machine(each) | drawings.get(each, {}) for each in parts.protocols],
        "cases": [
            {"suite": suite.name, "name": case.name, "steps": len(case.steps)}
            for suite in parts.suites
            for case in suite.cases
        ],
        "requirements": _requirements(parts),
        "profiles": _profiles(parts) if isinstance(parts, Specification) else [],
        "params": parts.params,
        "depends": parts.depends,
        "warnings": list(dict.fromkeys(map(str, warnings))),
    }


def _requirements(parts: Parts) -> list[dict[str, Any]]:
    """The listed ones, then those that only a test names."""
    found = {
        name: _requirement(name, each.level, each.text, each.operations)
        for name, each in parts.requirements.items()
    }
    suites = {case: suite.name for suite in parts.suites for case in suite.cases}
    for test in (each for each in parts.tests() if each.requirement):
        entry = found.setdefault(test.requirement, _requirement(test.requirement, test.level))
        if test.level == "must" and not entry["listed"]:
            entry["level"] = "must"
        if isinstance(test, Transition):
            entry["transitions"].append(f"{', '.join(test.sources)}: {test.label}")
        elif not (test.disabled or test.unrunnable):
            entry["cases"].append(f"{suites[test]}: {test.name}")
    return list(found.values())


def _requirement(
    name: str, level: str, text: str = "", operations: tuple[str, ...] = ()
) -> dict[str, Any]:
    facts = {"id": name, "level": level, "text": text, "listed": bool(text)}
    return facts | {"operations": list(operations), "transitions": [], "cases": []}


def _profiles(specification: Specification) -> list[dict[str, Any]]:
    return [
        {"name": name, "description": each.description, "requirements": list(each.requirements)}
        | {"operations": specification.reach_of(name).operations}
        for name, each in specification.profiles.items()
    ]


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
        "gaps": [str(each) for each in protocol.gaps],
        "unbound": [],
        "unread": [],
    }


def _drawn(drawing: "Drawing") -> dict[str, Any]:
    """States and transitions as they stand in the file, not as they were flattened."""
    return {
        "states": [each.title for each in drawing.chart.states],
        "transitions": [
            {
                "from": each.source.title if each.source else "",
                "to": each.target.title if each.target else "",
                "label": ", ".join(label.text for label in each.labels),
            }
            for each in drawing.chart.arrows
        ],
        "unbound": drawing.unbound,
        "unread": drawing.unread,
    }
