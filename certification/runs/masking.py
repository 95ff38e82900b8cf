"""Hides a provider's parameters, by value, in everything that a run reports."""

import json
import re
from collections.abc import Iterable
from typing import Any
from xml.sax.saxutils import escape

MASK = "•••"
SHORT = 4  # below this a value turns up by chance inside other words and numbers
OTHERWISE = {" ": "+", "/": "\\/", "'": "\\'"}
# These hold the engine's own words and counts, on which verdicts and pages depend.
STRUCTURE = {"verdict", "basis", "strategies", "level", "check", "kind", "status", "method"}


class Mask:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)
        patterns = [_pattern(secret) for secret in self._secrets]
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
        for secret in self._secrets:
            for size in range(len(secret) - 1, SHORT - 1, -1):
                if before.endswith(secret[:size]):
                    before = before[:-size] + MASK
                if after.startswith(secret[-size:]):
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


def _pattern(secret: str) -> str:
    """Character by character, since no two writers agree on which ones to escape."""
    pattern = "".join(f"(?:{'|'.join(_spellings(character))})" for character in secret)
    return pattern if len(secret) >= SHORT else rf"(?<!\w){pattern}(?!\w)"


def _spellings(character: str) -> list[str]:
    code, utf8 = ord(character), character.encode()
    utf16 = character.encode("utf-16-be").hex(" ", 2).split()
    escaped = [
        f"&#0*{code};",
        f"&#x0*{code:x};",
        "".join(f"%{byte:02x}" for byte in utf8),
        "".join(rf"\\u{unit}" for unit in utf16),
    ]
    literal = [
        escape(character, {'"': "&quot;", "'": "&apos;"}),
        json.dumps(character)[1:-1],
        OTHERWISE.get(character, character),
        utf8.decode("latin-1"),  # as a header is read
        character,
    ]
    return [f"(?i:{'|'.join(escaped)})", *map(re.escape, dict.fromkeys(literal))]
