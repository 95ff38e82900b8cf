"""Reads YAML and JSON as people type them, keeping the line of each key and item."""

import json
import re
from decimal import Decimal
from operator import itemgetter
from typing import Any

import yaml

from registry.descriptions.problems import Place, SpecificationError

SNIFFED_BYTES = 1 << 16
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
SLIPS = {
    r"(?m)^```": "Remove the Markdown fence (```) around it.",
    r"(?m)^ *\t *[\w-]": "Indent with spaces, not tabs.",
    r"(?m)(^ *|:)\xa0": "Replace the no-break space with a plain one.",
    r"(?m)^\s*/[/*] ": "Remove the comment.",
}
JSON_TOKENS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[\n{}\[\]]|[^\s,:{}\[\]"]+')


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


def start_of(content: bytes) -> str:
    """Enough of a file's text to tell what it is, even if it is no text."""
    return content[:SNIFFED_BYTES].decode(json.detect_encoding(content), "replace")


def read_documents(name: str, content: bytes) -> list[Any]:
    """Each document in the file. Numbers are `int` or exact `Decimal`."""
    text = text_of(name, content)
    is_named_json = name.lower().endswith(".json")
    if not (is_named_json or text.lstrip().startswith(("{", "["))):
        return _read_yaml(name, text)
    try:
        json.loads(text, strict=False, parse_int=str, object_pairs_hook=len)
    except RecursionError:
        pass  # the builder names the line at which it gets too deep
    except json.JSONDecodeError as error:
        try:
            return _read_yaml(name, text)  # which also has braces, and forgives a last comma
        except SpecificationError:
            if not is_named_json:
                raise
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        message = f"this is not valid JSON: {cause[0].lower()}{cause[1:]}."
        message += _hint(text, error.lineno - 1)
        raise SpecificationError.at(Place(name, error.lineno), message) from error
    return _read_json(name, text)


def _read_json(name: str, text: str) -> list[Any]:
    """YAML's parser misreads JSON's surrogate pairs, long keys and unusual white space."""
    builder = _Builder(name)
    line = 1
    for token in map(itemgetter(0), JSON_TOKENS.finditer(text)):
        if token == "\n":
            line += 1
        elif token[0] == '"':
            builder.put(_unescaped(token) if "\\" in token else token[1:-1], line)
            line += token.count("\n")
        elif token in "{[":
            builder.begin(Mapping(line) if token == "{" else Sequence(line))
        elif token in "}]":
            builder.end()
        else:
            builder.put(plain_value(token), line)
    return list(builder.documents)


def _unescaped(token: str) -> str:
    # Half a surrogate pair could be neither stored nor shown.
    return str(json.loads(token, strict=False).encode(errors="replace").decode())


def _read_yaml(name: str, text: str) -> list[Any]:
    builder = _Builder(name, merges=True)
    try:
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            builder.take(event)
    except yaml.YAMLError as error:
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        if context := getattr(error, "context", None):
            cause = f"{cause} {context}"
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.encode().count(b"\n", 0, getattr(error, "position", 0))
        message = f"this is not valid YAML: {cause}.{_hint(text, line)}"
        raise SpecificationError.at(Place(name, line + 1), message) from error
    return list(builder.documents)


def _hint(text: str, index: int) -> str:
    """Names a slip on this line or the one before, where a parser's own words would not."""
    near = "\n".join(text.split("\n")[max(index - 1, 0) : index + 1])
    return next((f" {hint}" for slip, hint in SLIPS.items() if re.search(slip, near)), "")


def plain_value(text: str) -> Any:
    """What an unquoted word means."""
    if text in WORDS:
        return WORDS[text]
    if INTEGER.fullmatch(text):
        return int(text)
    return Decimal(text) if DECIMAL.fullmatch(text) else text


class _Builder:
    """Works from the parser's events without recursion, so limits apply before any harm."""

    def __init__(self, name: str, merges: bool = False) -> None:
        self.name, self.merges = name, merges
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
            self.put(value, line)
        elif isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            self.begin(Mapping(line) if is_mapping else Sequence(line), event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            self.end()
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(line, f"the alias *{event.anchor} has no finished anchor.")
            value, size = self.anchors[event.anchor]
            self.put(value, line, size)

    def begin(self, node: Mapping | Sequence, anchor: str | None = None) -> None:
        self.open.append((node, anchor, self.nodes))
        self.keys.append(None)
        if len(self.open) > MAX_DEPTH:
            raise self._error(node.line, f"this is nested more than {MAX_DEPTH} deep.")

    def end(self) -> None:
        node, anchor, nodes_before = self.open.pop()
        self.keys.pop()
        if anchor:
            self.anchors[anchor] = node, self.nodes - nodes_before + 1
        self.put(node, node.line)

    def _wants_key(self) -> bool:
        return self.keys[-1] is None and isinstance(self.open[-1][0], Mapping)

    def put(self, value: Any, line: int, size: int = 1) -> None:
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
            if key != "<<" or not self.merges:
                parent[key] = value
                return
            for merged in value if isinstance(value, Sequence) else [value]:
                if not isinstance(merged, Mapping):
                    raise self._error(line, "'<<' takes a mapping.")
                parent.update({k: v for k, v in merged.items() if k not in parent})

    def _error(self, line: int, message: str) -> SpecificationError:
        return SpecificationError.at(Place(self.name, line), message)
