"""The simple values of a message, and the names of the fields that hold them."""

from collections.abc import Iterator

from certification.engine.identifiers.names import ID_WORDS, words
from registry.descriptions.values.paths import Path, leaves
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import written


def scalars(value: Value, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """The texts, numbers and moments within it, as they are written."""
    return ((at, written(each)) for at, each in leaves(value, path) if not isinstance(each, bool))


def field_name(path: Path) -> str:
    return next((each for each in reversed(path) if isinstance(each, str)), "")


def is_id_field(path: Path) -> bool:
    return any(word in ID_WORDS for word in words(field_name(path))[-1:])
