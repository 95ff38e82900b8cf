"""Template filters, available in every template."""

import re
from typing import Any

from django import template

from certification.engine.reports.display import duration, plural, pretty
from frontend.display.diagrams import embedded
from frontend.display.sequence import sequence_of
from frontend.holders import address_of
from registry.descriptions.wording import count, series
from registry.specifications.models import TESTS

LINE_BREAK = re.compile(r"<br ?/?>|</?p>", re.IGNORECASE)
KINDS = {"wsdl": "SOAP", "openapi": "REST"}

register = template.Library()
register.simple_tag(address_of, name="address")


register.filter("sequence", sequence_of)
register.filter(pretty)
register.filter(duration)
register.filter(plural)


@register.filter
def prose(documentation: str) -> str:
    """Generators break lines with HTML. Any other markup stays text."""
    return LINE_BREAK.sub("\n", documentation)


@register.filter
def technology(kind: Any) -> str:
    return KINDS.get(kind, str(kind).upper())


@register.filter
def percent(score: dict[str, int]) -> int:
    """Rounded down, so that 100 means all."""
    return score["caught"] * 100 // max(score["of"], 1)


@register.filter
def tests(requirement: dict[str, Any]) -> str:
    counts = ((len(requirement[kind]), kind.removesuffix("s")) for kind in TESTS)
    return f"Checked by {series(count(*each) for each in counts if each[0])}"


@register.simple_tag
def diagram(depiction: Any, number: Any, statuses: Any) -> str:
    return embedded(depiction, number or 1, statuses or {})
