"""Reads from names which fields are identifiers, and of what."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path, fields_of
from registry.descriptions.shapes import Many, Number, Shape, Text

WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
ID_WORDS = frozenset({"id", "uuid", "guid", "sid", "key", "token", "handle"})
WRAPPERS = frozenset({"data", "item", "result", "return", "response", "request", "content", "body"})
CREATING = frozenset(
    {
        "create",
        "add",
        "new",
        "open",
        "register",
        "insert",
        "place",
        "submit",
        "start",
        "make",
        "upload",
    }
)
REMOVING = frozenset({"delete", "remove", "destroy", "cancel", "close"})
CHANGING = REMOVING | {"update", "modify", "edit", "set", "change", "rename", "purge", "reset"}
SEARCHING = frozenset({"search", "query", "find", "lookup", "list", "filter", "login"})
DEPTH = 3


class Leaf(NamedTuple):
    """A field that could hold an identifier, and the kind of thing that holds the field."""

    path: Path
    shape: Shape
    holder: str

    @property
    def words(self) -> list[str]:
        return words(next((each for each in reversed(self.path) if isinstance(each, str)), ""))

    @property
    def is_id(self) -> bool:
        return bool(self.words) and self.words[-1] in ID_WORDS

    @property
    def key(self) -> str:
        """The same for `petId` anywhere and for `id` in a pet."""
        name = "".join(self.words)
        return self.holder + name if name in ID_WORDS else name


def words(name: str) -> list[str]:
    return [_singular(word.lower()) for word in WORD.findall(name)]


def segments(operation: Operation) -> list[str]:
    """The parts of a REST operation's path; none for SOAP."""
    return [each for each in getattr(operation, "path", "").split("/") if each]


def in_path(operation: Operation) -> tuple[str, ...]:
    return getattr(operation, "path_parameters", ())


def verb(operation: Operation) -> str:
    return getattr(operation, "method", "") or next(iter(words(operation.declared_name)), "")


def noun(operation: Operation, before: str | None = None) -> str:
    """What the operation is about; for REST, the last plain segment `before` a parameter."""
    parts = segments(operation)
    if not parts:
        named = words(operation.declared_name)[1:]
        return "".join(named[: named.index("by")] if "by" in named else named)
    if before:
        parts = parts[: next((i for i, each in enumerate(parts) if f"{{{before}}}" in each), None)]
    return "".join(words(next((each for each in reversed(parts) if "{" not in each), "")))


def leaves(shape: Shape | None, holder: str, path: Path = (), depth: int = DEPTH) -> Iterator[Leaf]:
    if isinstance(shape, Text | Number):
        if shape.enumeration is None:
            yield Leaf(path, shape, holder)
    elif isinstance(shape, Many):
        yield from leaves(shape.item, holder, (*path, 0), depth) if len(path) < 2 * DEPTH else ()
    elif depth:
        for name, field in fields_of(shape).items():
            item = field.shape.item if isinstance(field.shape, Many) else field.shape
            inner = holder if isinstance(item, Text | Number) else held_in(name, holder)
            yield from leaves(field.shape, inner, (*path, name), depth - 1)


def held_in(name: str, holder: str) -> str:
    """A wrapper such as `data` or `addPetResult` holds the same thing as what is around it."""
    named = words(name)
    return holder if not named or named[-1] in WRAPPERS else "".join(named)


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "us")) else word.removesuffix("s")
