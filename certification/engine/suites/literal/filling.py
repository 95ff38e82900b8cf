"""Fills in a template, so that each value stays text in the language around it."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeAlias
from xml.sax.saxutils import escape

from lxml import etree

from certification.engine.bindings.rest.styles import for_url, text_of
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.files.xml import parser
from registry.descriptions.literal.selection import is_json_path, select
from registry.descriptions.literal.templates import PARAMS, Placeholder, pieces
from registry.descriptions.model.suite import Template

# Takes the text so far and a value.
Escape: TypeAlias = Callable[[str, str], str]

MAX_LENGTH = 16 << 20
XML_ESCAPES = {'"': "&quot;", "'": "&apos;", "\r": "&#13;"}
JSON_STRING = re.compile(r'"(?:\\.|[^"\\])*+"', re.DOTALL)
PATH_STRING = re.compile(r"""'[^']*'|"[^"]*\"""")
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
MARKUP = re.compile(r"</\w|\w\s*/>|&(amp|lt|gt|quot|apos|#\w+);")


def as_is(_before: str, value: str) -> str:
    return value


def in_xml(before: str, value: str) -> str:
    if before.rfind("<![CDATA[") > before.rfind("]]>"):
        return value.replace("]]>", "]]]]><![CDATA[>")
    return escape(value, XML_ESCAPES)


def in_json(before: str, value: str) -> str:
    """Outside quotes, a value that is one whole JSON value stands as it is."""
    if '"' in JSON_STRING.sub("", before):
        return json.dumps(value, ensure_ascii=False)[1:-1]
    try:
        json.loads(value, parse_constant=int)
    except (ValueError, RecursionError):
        return json.dumps(value, ensure_ascii=False)
    return value


def in_url(_before: str, value: str) -> str:
    return for_url(value)


def in_pattern(_before: str, value: str) -> str:
    return re.escape(value)


def in_path(before: str, value: str) -> str:
    opened = re.search("['\"]", PATH_STRING.sub("", before))
    if not opened and NUMBER.fullmatch(value):
        return value
    mark = opened[0] if opened else "'"
    if is_json_path(before):
        inside = value.replace("\\", "\\\\").replace(mark, f"\\{mark}")
    else:
        inside = value.replace(mark, mark * 2)
    return inside if opened else f"'{inside}'"


def escape_for(template: Template, media_type: str = "") -> Escape:
    start = template.lstrip()
    if start.startswith("${") and len(pieces(template.strip())) == 3 and start.rstrip()[-1] == "}":
        return as_is  # the value is the whole message
    if "x-www-form-urlencoded" in media_type:
        return in_url
    return in_xml if start.startswith("<") else in_json if start.startswith(("{", "[")) else as_is


class Filler:
    """`escaped_markup` names a variable whose author may have meant it as XML, not as text."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.escaped_markup = ""

    def fill(self, template: Template, escaped: Escape = as_is) -> str:
        """Raises `Undefined`."""
        text = ""
        for piece in pieces(template):
            if isinstance(piece, str):
                text += piece
                continue
            value = self._value(piece)
            if escaped is in_xml and not piece.path and _is_markup(value):
                self.escaped_markup = piece.name
            text += escaped(text, value)
            if len(text) > MAX_LENGTH:
                raise Undefined(f"a text grew past {MAX_LENGTH >> 20} MB")
        return text

    def _value(self, placeholder: Placeholder) -> str:
        name, scope = placeholder.name, self.scope
        is_param = name.startswith(PARAMS)
        value = (
            scope.params.get(name.removeprefix(PARAMS)) if is_param else scope.variables.get(name)
        )
        text = "" if value is None else text_of(value)
        if not placeholder.path:
            return text
        found = select(text, self.fill(placeholder.path, in_path))
        return selected_text(found[0]) if found and found[0] is not None else ""


def selected_text(item: Any) -> str:
    if isinstance(item, etree._Element):
        return etree.tostring(item, encoding=str, with_tail=False) if len(item) else item.text or ""
    return str(item) if isinstance(item, str | float) else json.dumps(item, ensure_ascii=False)


def _is_markup(value: str) -> bool:
    if not MARKUP.search(value):
        return False
    try:
        etree.fromstring(f"<a>{value}</a>".encode(errors="replace"), parser("utf-8"))
    except etree.XMLSyntaxError as error:
        return error.code == etree.ErrorTypes.NS_ERR_UNDEFINED_NAMESPACE
    return True
