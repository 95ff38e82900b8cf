"""One mapping of a native file, read key by key, with errors that name the line."""

from collections.abc import Collection, Iterator
from typing import Any, NoReturn

from registry.descriptions.expressions.nodes import TRUE, Constant, Node, apply
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.expressions.parser import ExpressionError, Names, parse
from registry.descriptions.files.documents import Mapping, Sequence
from registry.descriptions.model.suite import Inputs, Level
from registry.descriptions.problems import Place, SpecificationError, did_you_mean
from registry.descriptions.values.paths import Path, parse_path, with_leaves
from registry.descriptions.values.validity import written

MAX_SECONDS = 366 * 86_400


class Entry:
    def __init__(self, value: Any, place: Place, what: str, keys: Collection[str] = ()) -> None:
        """`what` reads like "a transition". With no `keys`, any key is allowed."""
        if not isinstance(value, Mapping):
            raise SpecificationError.at(place, f"{what} must be a mapping of keys to values.")
        self.values, self.place, self.what = value, place, what
        for key in value.repeated:
            self.refuse(key, f"'{key}' is given twice in {what}. Remove one.")
        for key in value if keys else ():
            if key not in keys:
                hint = did_you_mean(key, keys) or f" It takes {', '.join(keys)}."
                self.refuse(key, f"{what} has no key '{key}'.{hint}")

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def place_of(self, key: str) -> Place:
        return Place(self.place.file, self.values.lines.get(key, self.place.line))

    def refuse(self, key: str, message: str) -> NoReturn:
        raise SpecificationError.at(self.place_of(key), message)

    def require(self, *keys: str) -> None:
        for key in keys:
            if self.values.get(key) in (None, "", []):
                self.refuse(key, f"{self.what} needs '{key}'.")

    def require_declared(
        self, key: str, used: Collection[str], what: str, known: Collection[str]
    ) -> None:
        """`what` completes "is not among the ..."."""
        for name in used:
            if name not in known:
                hint = did_you_mean(name, known) or " Declare it there."
                self.refuse(key, f"'{name}' is not among the {what}.{hint}")

    def text(self, key: str) -> str:
        return self._word(key, self.values[key]) if key in self else ""

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._word(key, each) for each in self._listed(key)))

    def seconds(self, key: str) -> float | None:
        if key not in self:
            return None
        if not (is_number(value := self.values[key]) and 0 < value <= MAX_SECONDS):
            self.refuse(key, f"'{key}' is a number of seconds above 0, such as 1.5, not '{value}'.")
        return float(value)

    def level(self) -> Level:
        if (word := (self.text("level") or "must").lower()) not in ("must", "should"):
            self.refuse("level", f"'level' is must or should, not '{word}'.")
        return "must" if word == "must" else "should"

    def entry(self, key: str, keys: Collection[str] = ()) -> "Entry":
        value = self.values[key] if key in self else Mapping(0)
        return Entry(value, self.place_of(key), f"'{key}'", keys)

    def entries(self, key: str, what: str, keys: Collection[str]) -> list["Entry"]:
        items = self.values[key] if key in self else Sequence(0)
        if not isinstance(items, Sequence):
            self.refuse(key, f"'{key}' must be a list, with a '-' before each item.")
        places = (Place(self.place.file, line) for line in items.lines)
        return [Entry(*each, what, keys) for each in zip(items, places, strict=True)]

    def condition(self, key: str, names: Names) -> Node:
        """One expression, or a list of which all must hold."""
        parts = self.expressions(key, names)
        return apply("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE

    def expressions(self, key: str, names: Names) -> tuple[Node, ...]:
        if key in self.values and key not in self:
            self.refuse(key, f"'{key}' is empty. Give it an expression, or remove it.")
        return tuple(self._expression(key, each, names) for each in self._listed(key))

    def assignments(self, names: Names) -> dict[str, Node]:
        entry = self.entry("set")
        return {name: entry._expression(name, each, names) for name, each in entry.values.items()}

    def inputs(self, key: str, names: Names) -> Inputs:
        return dict(self.entry(key)._pins((), names))

    def value(self, key: str, names: Names) -> Node:
        """A literal of any depth, in which a text that starts with `=` is an expression."""
        return self._input(key, self.values[key], names)

    def _pins(self, prefix: Path, names: Names) -> Iterator[tuple[Path, Node]]:
        for key, value in self.values.items():
            if not (path := parse_path(key)):
                self.refuse(key, f"'{key}' is not the name of a field.")
            if isinstance(value, Mapping) and value:
                yield from self.entry(key)._pins(prefix + path, names)
            else:
                yield prefix + path, self._input(key, value, names)

    def _input(self, key: str, value: Any, names: Names) -> Node:
        if isinstance(value, list):
            return apply("list", *(self._input(key, item, names) for item in value))
        if isinstance(value, dict):
            pairs = ((Constant(k), self._input(key, each, names)) for k, each in value.items())
            return apply("record", *(part for pair in pairs for part in pair))
        is_expression = isinstance(value, str) and value.startswith("=")
        return self._expression(key, value, names) if is_expression else Constant(value)

    def _expression(self, key: str, value: Any, names: Names) -> Node:
        if isinstance(value, list):
            return apply("list", *(self._expression(key, item, names) for item in value))
        if isinstance(value, dict):
            self.refuse(key, f"'{key}' takes an expression. Put it in quotes if it holds ': '.")
        try:
            is_text = isinstance(value, str) and value
            return parse(value.removeprefix("="), names) if is_text else Constant(value)
        except ExpressionError as error:
            self.refuse(key, f"in '{key}': {error}")

    def _listed(self, key: str) -> list[Any]:
        value = self.values.get(key)
        return value if isinstance(value, list) else [] if value is None else [value]

    def _word(self, key: str, value: Any) -> str:
        if value is None or isinstance(value, list | dict):
            self.refuse(key, f"'{key}' takes a name or a text here.")
        return written(value)


def plain(value: Any) -> Any:
    """A document's value without its line numbers."""
    return with_leaves(value, lambda leaf: leaf)
