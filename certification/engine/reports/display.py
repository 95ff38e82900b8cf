"""Messages and figures as a reader sees them, in a report and on the portal's pages."""

import json
import re

# A leaf element stays on one line, so that its text is shown exactly as it was sent.
XML_PIECE = re.compile(r"<[^<>/!?][^<>]*(?<!/)>[^<]*</[^<>]*>|<[^<>]*>|[^<]+|<")
DEEPEST_INDENT = 20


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


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
