"""A schema's regular expressions, as the validator and as Python each need them."""

import re
import warnings
from functools import lru_cache

import jsonschema_rs

PIECES = re.compile(
    r"\\[pP](?:\{[^}]*\}|[A-Z])|\\[wds]-(?!\])|\\u\{[0-9A-Fa-f]+\}|\\.|\(\?<(?![=!])|\[\^\]|.",
    re.DOTALL,
)
JAVA_CLASSES = {
    "Alpha": "A-Za-z",
    "Alnum": "A-Za-z0-9",
    "Digit": "0-9",
    "XDigit": "0-9A-Fa-f",
    "Lower": "a-z",
    "Upper": "A-Z",
    "ASCII": r"\x00-\x7f",
    "Print": " -~",
    "Graph": "!-~",
}
RESPELLED = {"(?<": "(?P<", r"\z": r"\Z", "[^]": r"[\s\S]"}
LOOSE_HYPHEN = re.compile(r"(?<!\\)(\\[wds])-")


@lru_cache(maxsize=4_096)
def for_validator(pattern: str) -> str | None:
    """None when it cannot be applied. Browsers take `[\\w-.]`, so many documents hold it."""
    for spelling in (pattern, LOOSE_HYPHEN.sub(r"\1\\-", pattern)):
        try:
            jsonschema_rs.Draft202012Validator({"pattern": spelling})
        except ValueError:
            continue
        return spelling
    return None


@lru_cache(maxsize=4_096)
def for_python(pattern: str) -> re.Pattern[str] | None:
    pieces, in_class = [], False
    try:
        for piece in PIECES.findall(pattern):
            pieces.append(_respelled(piece, in_class))
            in_class = piece == "[" or (in_class and piece != "]")
        with warnings.catch_warnings(action="ignore"):
            return re.compile("".join(pieces), re.ASCII)
    except (re.error, KeyError, ValueError, OverflowError, RecursionError):
        return None


def _respelled(piece: str, in_class: bool) -> str:
    if piece[:2] in (r"\p", r"\P") and len(piece) > 2:
        members = _members(piece[2:].strip("{}"), piece[1] == "P")
        return members if in_class else f"[{members}]"
    if piece.startswith(r"\u{"):
        return re.escape(chr(int(piece[3:-1], 16)))
    if len(piece) == 3 and piece.endswith("-"):
        return rf"{piece[:2]}\-"
    if in_class:
        return r"\[" if piece == "[" else piece
    return RESPELLED.get(piece, piece)


def _members(name: str, negated: bool) -> str:
    if name in JAVA_CLASSES and not negated:
        return JAVA_CLASSES[name]
    # Slow to import, and few patterns name a Unicode category.
    from elementpath.regex import unicode_category

    category = unicode_category(name)
    spans = category.complement() if negated else category.codepoints
    return "".join(
        rf"\U{span:08x}" if isinstance(span, int) else rf"\U{span[0]:08x}-\U{span[1] - 1:08x}"
        for span in spans
    )
