"""Puts a protocol's diagram into a page, with a run's coverage painted on it."""

from collections.abc import Mapping

from django.utils.safestring import SafeString, mark_safe
from lxml import etree

from portal.sandbox.plain import Plain

SIGNS = {"covered": "✓", "missed": "✗", "infeasible": "⊘"}


def embedded(depiction: Plain, number: int, statuses: Mapping[str, str]) -> SafeString:
    """`statuses` go by the engine's marks, which count the protocols from 0."""
    svg = etree.fromstring(depiction["diagram"], etree.XMLParser(remove_comments=True))
    for group in svg.iter("{*}g"):
        if state := group.get("data-state"):
            mark = f"{number - 1}/state/{depiction['states'][int(state)]}"
        else:
            mark = f"{number - 1}/edge/{group.get('data-edge')}"
        if status := statuses.get(mark):
            _paint(group, status)
    return mark_safe(etree.tostring(svg, encoding="unicode"))  # lxml escapes every text


def _paint(group: etree._Element, status: str) -> None:
    group.set("class", f"{group.get('class')} {status}")
    for label in group.findall("{*}text")[:1]:
        label.text = f"{SIGNS[status]} {(label.text or '').strip()}"
        if group.get("data-edge") and label.get("text-anchor") == "middle":
            label.set("dx", "4")  # the sign would otherwise lie on the arrow to its left
    for title in group.findall("{*}title"):
        title.text = f"{title.text} ({status})"
