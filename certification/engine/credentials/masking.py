"""Hides secrets by value, however they are written, in what a run reports."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from html import escape
from typing import Any, TypeVar, cast
from urllib.parse import quote

from certification.engine.results import Finding

Told = TypeVar("Told")

MASK = "•••"
CUT = "…"
SHORT = 4  # below this a value turns up by chance inside other words and numbers
SHORT_BASE64 = 8
ENTITIES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos"}
URL_SAFE = str.maketrans("+/", "-_")
# With its nonce, an echoed digest lets a reader try passwords at leisure.
DIGEST = re.compile(r"(#PasswordDigest[^<]{1,16}?)[\w+/]{27}=")
# The engine's and the specification's own words, on which verdicts and pages depend.
OWN_WORDS = frozenset(
    (
        "verdict",
        "basis",
        "strategies",
        "level",
        "check",
        "kind",
        "status",
        "method",
        "operation",
        "mark",
        "marks",
        "strong",
        "soft",
    )
)


class Mask:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._cuttable: set[str] = set()
        self._secrets: list[str] = []
        for secret in secrets:
            self.add(secret)

    def add(self, secret: str) -> None:
        if not secret or secret in self._patterns:
            return
        self._secrets.append(secret)
        escaped = {secret, quote(secret, safe=""), escape(secret), json.dumps(secret)[1:-1]}
        forms = {secret, *(form for each in escaped for form in _in_base64(each))}
        patterns = self._patterns | {form: _pattern(form) for form in forms}
        # Longest first, since one secret may hold another.
        self._patterns = dict(sorted(patterns.items(), key=lambda each: (-len(each[0]), each[0])))
        self._cuttable |= forms | escaped

    @property
    def secrets(self) -> list[str]:
        return list(self._secrets)

    def text(self, text: str) -> str:
        for pattern in self._patterns.values():
            text = pattern.sub(MASK, text)
        pieces = DIGEST.sub(rf"\1{MASK}", text).split(CUT)
        # Long texts are shortened, which may leave a secret's beginning or end.
        for index in range(1, len(pieces)):
            before, after = pieces[index - 1 : index + 1]
            if size := max((_overlap(before, form) for form in self._cuttable), default=0):
                pieces[index - 1] = before[:-size] + MASK
            if size := max((_overlap(form, after) for form in self._cuttable), default=0):
                pieces[index] = MASK + after[size:]
        return CUT.join(pieces)

    def report(self, told: Told) -> Told:
        """Masks an event or a result, as dataclasses or as the plain data made of them."""
        return cast(Told, self._masked(told)) if self._patterns else told

    def _masked(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list | tuple):
            return type(value)(map(self._masked, value))
        if isinstance(value, dict):
            return {name: self._part(name, each) for name, each in value.items()}
        if not is_dataclass(value) or isinstance(value, type):
            return value
        parts = {f.name: self._part(f.name, getattr(value, f.name)) for f in fields(value)}
        if isinstance(value, Finding):
            # A key holds scraps of an answer, too mangled for a secret to be recognised there.
            digest = hashlib.sha256(value.key.encode(errors="replace")).hexdigest()
            parts["key"] = f"{value.check} {value.operation} {digest[:16]}"
        return replace(value, **parts)

    def _part(self, name: str, value: Any) -> Any:
        if name == "inputs":
            return self._input(value)
        return value if name in OWN_WORDS else self._masked(value)

    def _input(self, value: Any) -> Any:
        """Here a secret may have become a number, or the name of a field."""
        if isinstance(value, dict):
            return {self.text(name): self._input(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self._input, value))
        return value if (hidden := self.text(str(value))) == str(value) else hidden


def _overlap(first: str, second: str) -> int:
    """The length of the longest end of `first` with which `second` begins, unless it is short."""
    start = max(len(first) - len(second), 0)
    while len(second) >= SHORT and (start := first.find(second[:SHORT], start)) >= 0:
        if second.startswith(first[start:]):
            return len(first) - start
        start += 1
    return 0


def _in_base64(secret: str) -> Iterator[str]:
    """On its own, and at each of the three offsets that it can have inside a longer text."""
    raw = secret.encode()
    forms = [b64encode(raw)]
    for offset in range(3):
        first, last = -(-offset * 4 // 3), (offset + len(raw)) * 4 // 3
        forms.append(b64encode(bytes(offset) + raw)[first:last])
    for form in forms:
        if len(form) >= SHORT_BASE64:
            yield from (form.decode(), form.decode().translate(URL_SAFE))


def _pattern(secret: str) -> re.Pattern[str]:
    pattern = "".join(map(_spellings, secret))
    return re.compile(pattern if len(secret) >= SHORT else rf"(?<!\w){pattern}(?!\w)")


@cache
def _spellings(character: str) -> str:
    """No two writers agree on which characters to escape, and some escape twice."""
    if character.isascii() and character.isalnum():
        return character
    number, raw = ord(character), character.encode()
    numbered = f"(?:#|%23)(?:0*{number}|x0*{number:x})"
    names = filter(None, (numbered, ENTITIES.get(character)))
    units = character.encode("utf-16-be").hex(" ", 2).split()
    escapes = (
        f"(?:&(?:amp;)?|%26)(?:{'|'.join(names)})(?:;|%3b)",
        "".join(f"%(?:25)?{byte:02x}" for byte in raw),
        "".join(rf"\\\\?u{unit}" for unit in units),
    )
    plain = (
        json.dumps(character)[1:-1],
        f"\\{character}",
        "+" if character == " " else character,
        raw.decode("latin-1"),  # as a header is read
        character,
    )
    return f"(?:(?i:{'|'.join(escapes)})|{'|'.join(map(re.escape, dict.fromkeys(plain)))})"
