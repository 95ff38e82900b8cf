"""All that differs between two versions of a specification."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from registry.descriptions.changes.interfaces import interface_changes
from registry.descriptions.changes.model import Change, Party, paired
from registry.descriptions.exports.native import protocol_extras, suite_yaml, transition_keys
from registry.descriptions.model.protocol import Edge, Protocol
from registry.descriptions.model.requirements import Requirement
from registry.descriptions.model.suite import Case
from registry.descriptions.specification import Specification
from registry.descriptions.wording import series


def changes(old: Specification, new: Specification) -> Iterator[Change]:
    yield from interface_changes(old.interface, new.interface)
    protocols = ({each.name: each for each in version.protocols} for version in (old, new))
    for name, before, after in paired(*protocols):
        yield from _protocol(name, before, after, set(old.interface.operations))
    yield from _cases(old, new)
    for name, stated, restated in paired(old.requirements, new.requirements):
        yield from _requirement(name, stated, restated)
    yield from _profiles(old, new)
    for name, was, now in paired(old.params, new.params):
        if was is None:
            yield Change("parameters", name, "is new, and each provider must supply it", "services")
        elif now is None:
            yield Change("parameters", name, "is gone")


def _protocol(
    name: str, old: Protocol | None, new: Protocol | None, known: set[str]
) -> Iterator[Change]:
    """`known` are the operations that the old version has."""
    if not new:
        yield Change("protocols", name, "is gone, and with it all that it promised", "clients")
        return
    if not old:
        is_binding = not known.isdisjoint(new.operations)
        yield Change("protocols", name, "is new", "clients" if is_binding else "")
        return
    if (old.initial, old.variables) != (new.initial, new.variables):
        kept = old.initial == new.initial and old.variables.items() <= new.variables.items()
        text = "has more variables" if kept else "starts in another state, or with other values"
        yield Change("protocols", name, text, "" if kept else "clients")
    for key, was, now in paired(protocol_extras(old), protocol_extras(new)):
        if was != now and key != "variables":
            yield Change("protocols", name, f"has other {key}")
    for label, before, after in paired(*_edges(old, new)):
        subject = f"{name}: {label}"
        if not after:
            yield Change("protocols", subject, "is gone", "clients")
        elif not before:
            # What was illegal had to be refused, and must now be answered.
            is_old = after.source in old.states and (after.transition.call or "") in {*known, ""}
            yield Change("protocols", subject, "is new", "services" if is_old else "")
        else:
            yield from _edge(subject, before, after)


def _edges(old: Protocol, new: Protocol) -> tuple[dict[str, Edge], dict[str, Edge]]:
    """Named by their guards only where that is needed to tell them apart."""
    found: tuple[dict[str, Edge], dict[str, Edge]] = {}, {}
    for protocol, named in zip((old, new), found, strict=True):
        for edge in protocol.edges:
            each = edge.transition
            siblings = [
                p.edges_for(edge.source, each.call) for p in (old, new) if edge.source in p.states
            ]
            alike = max(sum(e.transition.fault == each.fault for e in group) for group in siblings)
            plain = f"{each.call or 'time-out'}{f' / fault {each.fault}' if each.fault else ''}"
            label = f"{each.label if alike > 1 else plain} in {edge.source}"
            while label in named:
                label += ", again"
            named[label] = edge
    return found


def _edge(subject: str, old: Edge, new: Edge) -> Iterator[Change]:
    for key, was, now in paired(_facts(old), _facts(new)):
        if was != now:
            text = f"'{key}' was {was or 'not set'}, is {now or 'not set'}"
            yield Change("protocols", subject, text, _broken_by(key, was, now))


def _facts(edge: Edge) -> dict[str, Any]:
    own = {"from": edge.source, "to": edge.target, "level": edge.transition.level}
    return transition_keys(edge.transition) | own


def _broken_by(key: str, was: Any, now: Any) -> Party:
    if key in ("requirement", "inputs"):
        return ""
    if key == "pre":
        return "clients" if now else "services"
    is_relaxed = not now or now == "should" or (key == "within" and was and now > was)
    return "clients" if is_relaxed or key in ("to", "after") else "services"


def _cases(old: Specification, new: Specification) -> Iterator[Change]:
    for name, before, after in paired(_written(old), _written(new)):
        if not after:
            yield Change("suites", name, "is gone")
        elif (
            not before
            or before[1] != after[1]
            or (before[0].level, after[0].level) == ("should", "must")
        ):
            is_binding = after[0].level == "must" and not after[0].disabled
            text = "has changed" if before else "is new"
            yield Change("suites", name, text, "services" if is_binding else "")


def _written(specification: Specification) -> dict[str, tuple[Case, str]]:
    return {
        f"{suite.name}: {case.name}": (
            case,
            suite_yaml(replace(suite, cases=(replace(case, requirement="", level="must"),))),
        )
        for suite in specification.suites
        for case in suite.cases
    }


def _requirement(name: str, old: Requirement | None, new: Requirement | None) -> Iterator[Change]:
    party: Party = "services" if new and new.level == "must" else ""
    if not new:
        yield Change(
            "requirements", name, "is gone", "clients" if old and old.level == "must" else ""
        )
    elif not old:
        yield Change("requirements", name, f"is new, as a {new.level}: {new.text}", party)
    else:
        if old.level != new.level:
            text = f"was a {old.level}, is a {new.level}"
            yield Change("requirements", name, text, party or "clients")
        if old.text.split() != new.text.split():
            yield Change("requirements", name, f"read “{old.text}”, and reads “{new.text}”")
        if more := [each for each in new.operations if each not in old.operations]:
            yield Change("requirements", name, f"also asks for {series(more)}", party)


def _profiles(old: Specification, new: Specification) -> Iterator[Change]:
    for name, before, after in paired(old.profiles, new.profiles):
        if not (before and after):
            yield Change("profiles", name, *(("is new", "") if after else ("is gone", "services")))
            continue
        if more := [each for each in after.requirements if each not in before.requirements]:
            is_binding = any(new.requirements[each].level == "must" for each in more)
            party: Party = "services" if is_binding else ""
            yield Change("profiles", name, f"also holds {series(more)}", party)
        if fewer := [each for each in before.requirements if each not in after.requirements]:
            yield Change("profiles", name, f"no longer holds {series(fewer, 'or')}", "clients")
