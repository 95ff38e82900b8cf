"""Reads YAML and JSON as people type them, keeping the line of each key and item."""

import json
import re
from decimal import Decimal
from typing import Any

import yaml

from registry.descriptions.problems import Place, SpecificationError

MAX_DEPTH = 200
MAX_NODES = 5_000_000  # with aliases counted each time that they are used

# YAML 1.2's core schema, less octals: `no`, `on`, `007` and `2027-01-01` all stay text.
WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,400})")
DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")


class Mapping(dict[str, Any]):
    """Keys are always text. `repeated` lists the keys given twice, where the last one won."""

    __slots__ = ("line", "lines", "repeated")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}
        self.repeated: list[str] = []


class Sequence(list[Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: list[int] = []


def text_of(name: str, content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        place = Place(name, content.count(b"\n", 0, error.start) + 1)
        raise SpecificationError.at(place, "this is not UTF-8 text. Save it as UTF-8.") from error


def read_documents(name: str, content: bytes) -> list[Any]:
    """Each document in the file. Numbers are `int` or exact `Decimal`."""
    builder = _Builder(name)
    try:
        for event in yaml.parse(text_of(name, content), Loader=yaml.CSafeLoader):
            builder.take(event)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        if context := getattr(error, "context", None):
            cause = f"{cause} {context}"
        place = Place(name, mark.line + 1 if mark else None)
        raise SpecificationError.at(place, f"this is not valid YAML: {cause}.") from error
    return list(builder.documents)


def plain_value(text: str) -> Any:
    """What an unquoted word means."""
    if text in WORDS:
        return WORDS[text]
    if INTEGER.fullmatch(text):
        return int(text)
    return Decimal(text) if DECIMAL.fullmatch(text) else text


class _Builder:
    """Works from the parser's events without recursion, so limits apply before any harm."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.documents = Sequence(1)
        self.open: list[tuple[Mapping | Sequence, str | None, int]] = [(self.documents, None, 0)]
        self.keys: list[str | None] = [None]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.nodes = 0

    def take(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            is_word = event.implicit[0] and not self._wants_key()
            value = plain_value(event.value) if is_word else event.value
            if event.anchor:
                self.anchors[event.anchor] = value, 1
            self._put(value, line, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            node = Mapping(line) if isinstance(event, yaml.MappingStartEvent) else Sequence(line)
            self.open.append((node, event.anchor, self.nodes))
            self.keys.append(None)
            if len(self.open) > MAX_DEPTH:
                raise self._error(line, f"this is nested more than {MAX_DEPTH} deep.")
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor, nodes_before = self.open.pop()
            self.keys.pop()
            if anchor:
                self.anchors[anchor] = node, self.nodes - nodes_before + 1
            self._put(node, node.line, 1)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(line, f"the alias *{event.anchor} has no finished anchor.")
            value, size = self.anchors[event.anchor]
            self._put(value, line, size)

    def _wants_key(self) -> bool:
        return self.keys[-1] is None and isinstance(self.open[-1][0], Mapping)

    def _put(self, value: Any, line: int, size: int) -> None:
        self.nodes += size
        if self.nodes > MAX_NODES:
            raise self._error(line, f"this holds more than {MAX_NODES:,} values, aliases expanded.")
        parent, key = self.open[-1][0], self.keys[-1]
        if isinstance(parent, Sequence):
            parent.append(value)
            parent.lines.append(line)
        elif key is None:
            if not isinstance(value, str):
                raise self._error(line, "a key must be text. Put it in quotes.")
            if value in parent.lines:
                parent.repeated.append(value)
            parent.lines[value] = line
            self.keys[-1] = value
        else:
            self.keys[-1] = None
            if key != "<<":
                parent[key] = value
                return
            for merged in value if isinstance(value, Sequence) else [value]:
                if not isinstance(merged, Mapping):
                    raise self._error(line, "'<<' takes a mapping.")
                parent.update({k: v for k, v in merged.items() if k not in parent})

    def _error(self, line: int, message: str) -> SpecificationError:
        return SpecificationError.at(Place(self.name, line), message)
