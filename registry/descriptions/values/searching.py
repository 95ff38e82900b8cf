"""Applies users' regular expressions, some of which would backtrack for ever."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from registry.descriptions.problems import SpecificationError
from registry.descriptions.wording import clipped

PARSER = import_module("re._parser")  # it has no type stubs
MAX_SECONDS = 2
MAX_SIZE = 100_000
# With a short text, no repeated group and few repeats, there is little to backtrack over.
SHORT_TEXT = 200
REPEATED_GROUP, REPEAT, FEW_REPEATS = re.compile(r"\)[*+{]"), re.compile(r"[*+{|]|(?<!\()\?"), 2


def finds(pattern: re.Pattern[str], text: str) -> bool:
    """Raises `SpecificationError` if that cannot be told in time."""
    return _matches(pattern.pattern, pattern.flags, "search", text)


def fits(pattern: str, text: str) -> bool:
    """As `finds`, for the whole text."""
    return _matches(pattern, 0, "fullmatch", text)


def parsed(pattern: str, flags: int = 0) -> Any:
    """Raises `SpecificationError` for one whose repeats could never be written out."""
    nodes = PARSER.parse(pattern, flags)
    if _size(nodes) > MAX_SIZE:
        raise _refusal(pattern, f"repeats to more than {MAX_SIZE:,} characters. Lower its counts")
    return nodes


def _matches(pattern: str, flags: int, way: str, text: str) -> bool:
    try:
        return _matcher(pattern, flags, way, len(text) <= SHORT_TEXT)(text) is not None
    except TimeoutError:
        remedy = "Rewrite it so that a text can match in one way only"
        raise _refusal(pattern, f"took more than {MAX_SECONDS} s on one text. {remedy}") from None


@lru_cache(maxsize=4_096)
def _matcher(pattern: str, flags: int, way: str, is_short: bool) -> Callable[[str], object]:
    compiled = re.compile(pattern, flags)
    is_simple = len(REPEAT.findall(pattern)) <= FEW_REPEATS and not REPEATED_GROUP.search(pattern)
    if is_short and is_simple:
        return partial(getattr(compiled, way))
    import regex  # slower to load and to compile with, but it can be timed

    parsed(pattern, flags)
    dialect = regex.VERSION0 | (regex.ASCII if flags & re.ASCII else 0)
    return partial(getattr(regex.compile(pattern, dialect), way), timeout=MAX_SECONDS)


def _size(node: Any) -> int:
    """With each repeat written out as often as it must occur."""
    match node:
        case code, (fewest, _, inner) if str(code).endswith("_REPEAT"):
            return max(int(fewest), 1) * _size(inner)
        case code, _ if str(code) in ("IN", "LITERAL"):
            return 1
        case PARSER.SubPattern() | list() | tuple():
            return max(sum(map(_size, node)), 1)
    return 0


def _refusal(pattern: str, cause: str) -> SpecificationError:
    return SpecificationError.at(None, f"The pattern '{clipped(pattern, 80)}' {cause}.")
