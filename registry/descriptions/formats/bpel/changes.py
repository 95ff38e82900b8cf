"""What differs between two versions of a process, by activity."""

import hashlib
from collections.abc import Iterator

from registry.descriptions.files.xml import Element, local, tag_of
from registry.descriptions.formats.bpel.model import Activity, Process, Sequence


def changes(earlier: Process, later: Process) -> dict[str, list[str]]:
    """The ids of the activities that were `added`, `removed` or `changed`, moves included."""
    old, new = earlier.activities, later.activities
    kept = [key for key in new if key in old]
    return {
        "added": [key for key in new if key not in old],
        "removed": [key for key in old if key not in new],
        "changed": [
            key for key in kept if _outline(old[key], later) != _outline(new[key], earlier)
        ],
    }


def fingerprint(process: Process) -> str:
    """The same for files that differ only in layout, comments and documentation."""
    return hashlib.sha256(repr([*_tokens(process.root.element, set())]).encode()).hexdigest()[:12]


def _outline(activity: Activity, other: Process) -> list[object]:
    """Its own XML, and the order of those activities in it that the other version has too."""
    inner = {each.element for each in activity.children} - {activity.element}
    order = [each.id for each in activity.children if each.id in other.activities]
    tokens = _tokens(activity.element, inner, shows_gaps=not isinstance(activity, Sequence))
    return [*tokens, order]


def _tokens(element: Element, left_out: set[Element], shows_gaps: bool = False) -> Iterator[object]:
    yield local(tag_of(element)), sorted(element.attrib.items()), (element.text or "").split()
    for child in element:
        if child in left_out:
            yield from ["…"] * shows_gaps
        elif local(tag_of(child)) != "documentation":
            yield from _tokens(child, left_out, shows_gaps)
    yield None
