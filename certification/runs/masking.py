"""Hides a provider's parameters, by value, in everything that a run reports."""

import html
import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus
from xml.sax.saxutils import escape

MASK = "•••"
SHORT = 4  # below this a value turns up by chance inside other words and numbers
# These hold the engine's own words and counts, on which verdicts and pages depend.
STRUCTURE = {"verdict", "basis", "strategies", "level", "check", "kind", "status", "method"}


class Mask:
    def __init__(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets if secret for form in _spellings(secret)}
        patterns = [_pattern(form) for form in sorted(forms, key=len, reverse=True)]
        self._forms = forms
        self._pattern = re.compile("|".join(patterns)) if patterns else None

    def text(self, text: str) -> str:
        if not self._pattern:
            return text
        pieces = self._pattern.sub(MASK, text).split("…")
        for cut in range(1, len(pieces)):
            pieces[cut - 1 : cut + 1] = self._around_cut(pieces[cut - 1], pieces[cut])
        return "…".join(pieces)

    def _around_cut(self, before: str, after: str) -> tuple[str, str]:
        """The engine shortens long texts, which may leave a secret's beginning or end."""
        for form in self._forms:
            for size in range(len(form) - 1, SHORT - 1, -1):
                if before.endswith(form[:size]):
                    before = before[:-size] + MASK
                if after.startswith(form[-size:]):
                    after = MASK + after[size:]
        return before, after

    def report(self, value: Any) -> Any:
        """Masks an engine result that was turned into plain data."""
        if isinstance(value, dict):
            return {key: self._field(key, item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.report(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

    def _field(self, key: str, value: Any) -> Any:
        if key in STRUCTURE:
            return value
        return self._inputs(value) if key == "inputs" else self.report(value)

    def _inputs(self, value: Any) -> Any:
        """Here a secret may have been turned into a number."""
        if isinstance(value, dict):
            return {key: self._inputs(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._inputs(item) for item in value]
        masked = self.text(str(value))
        return value if masked == str(value) else masked


def _spellings(secret: str) -> set[str]:
    return {
        secret,
        escape(secret),
        escape(secret, {'"': "&quot;"}),
        escape(secret, {'"': "&quot;", "'": "&apos;"}),
        escape(secret).encode("ascii", "xmlcharrefreplace").decode(),
        html.escape(secret),
        quote(secret),
        quote(secret, safe=""),
        quote_plus(secret),
        json.dumps(secret)[1:-1],
        json.dumps(secret)[1:-1].replace("/", "\\/"),
        json.dumps(secret, ensure_ascii=False)[1:-1],
        repr(secret)[1:-1],
        secret.encode().decode("latin-1"),  # as a header is read
    }


def _pattern(form: str) -> str:
    return re.escape(form) if len(form) >= SHORT else rf"(?<!\w){re.escape(form)}(?!\w)"
