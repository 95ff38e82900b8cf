"""Template filters, available in every template."""

import json
import re
from typing import Any

from django import template

from frontend.diagrams import embedded
from frontend.sequence import sequence_of
from frontend.views.holders import address_of
from registry.descriptions.wording import count, series
from registry.specifications.models import TESTS

# A leaf element stays on one line, so that its text is shown exactly as it was sent.
XML_PIECE = re.compile(r"<[^<>/!?][^<>]*(?<!/)>[^<]*</[^<>]*>|<[^<>]*>|[^<]+|<")
LINE_BREAK = re.compile(r"<br ?/?>|</?p>", re.IGNORECASE)
DEEPEST_INDENT = 20
KINDS = {"wsdl": "SOAP", "openapi": "REST"}

register = template.Library()
register.simple_tag(address_of, name="address")


register.filter("sequence", sequence_of)


@register.filter
def pretty(body: str) -> str:
    """Indents without parsing, so that a cut or malformed message is still shown as it came."""
    if body.lstrip().startswith("<") and "<![CDATA[" not in body:
        return _indented_xml(body)
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return body
    # Only where nothing is lost: parsing merges repeated keys and rounds numbers.
    indented = json.dumps(document, indent=2, ensure_ascii=body.isascii())
    return indented if "".join(indented.split()) == "".join(body.split()) else body


def _indented_xml(body: str) -> str:
    lines, depth = [], 0
    for piece in filter(str.strip, XML_PIECE.findall(body)):
        if piece.startswith("</"):
            depth = max(depth - 1, 0)
        lines.append("  " * min(depth, DEEPEST_INDENT) + piece)
        if re.fullmatch(r"<[^<>/!?][^<>]*(?<!/)>", piece):
            depth += 1
    return "\n".join(lines)


@register.filter
def prose(documentation: str) -> str:
    """Generators break lines with HTML. Any other markup stays text."""
    return LINE_BREAK.sub("\n", documentation)


@register.filter
def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


@register.filter
def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"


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
