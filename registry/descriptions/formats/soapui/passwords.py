"""Turns the passwords that a project has saved into parameters, so that none is shown."""

import json
import re
from contextlib import suppress
from html import unescape
from urllib.parse import unquote_plus

from registry.descriptions.literal.templates import PARAMS
from registry.descriptions.model.suite import Template

WORDS = r"passw(?:or)?d|passphrase|pwd|secret|api[-_]?key|(?:access|auth)[-_]?token|authorization"
SECRET_NAME = re.compile(WORDS, re.IGNORECASE)
NO_SECRETS = ("", "?", "true", "false")
NAME = rf"(?P<name>[\w.-]{{0,40}}(?:{WORDS}))"
IN_XML = re.compile(
    rf"<(?:[\w.-]{{1,40}}:)?{NAME}(?:\s[^<>]{{0,400}})?(?<!/)>"
    r"(?:<!\[CDATA\[(?P<raw>.{1,400}?)\]\]>|(?P<value>[^<]+))",
    re.IGNORECASE,
)
IN_JSON = re.compile(rf'"{NAME}"\s*:\s*"(?P<value>(?:\\.|[^"\\])+)', re.IGNORECASE)
IN_FORM = re.compile(rf"(?:^|&){NAME}=(?P<value>[^&\s]+)", re.IGNORECASE)


class Passwords:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def hidden(self, name: str, value: Template) -> Template:
        """The value of a property or a field; a placeholder in its stead if it is a password."""
        if not SECRET_NAME.search(name) or value.strip() in NO_SECRETS or "${" in value:
            return value
        if value not in self._names:
            name = re.sub(r"\W", "_", name)
            name += f"_{len(self.values) + 1}" if name in self.values else ""
            self.values[name], self._names[value] = value, name
        return f"${{{PARAMS}{self._names[value]}}}"

    def hidden_in(self, body: Template) -> Template:
        for pattern in (IN_XML, IN_JSON, IN_FORM):
            body = pattern.sub(self._replace, body)
        return body

    def _replace(self, found: re.Match[str]) -> str:
        group = "value" if found["value"] else "raw"
        value = found[group]
        if found.re is IN_JSON:
            with suppress(ValueError):
                value = json.loads(f'"{value}"')
        elif group == "value":
            value = unescape(value) if found.re is IN_XML else unquote_plus(value)
        if (hidden := self.hidden(found["name"], value)) == value:
            return found[0]
        start, end = (each - found.start() for each in found.span(group))
        return found[0][:start] + hidden + found[0][end:]
