"""XML Schema's regular expressions as Python's."""

import re
import warnings
from functools import lru_cache

# What both dialects read alike, so that most schemas never pay for importing elementpath.
PORTABLE = re.compile(
    r"""(?: [\w\ ,:;/@=%#!'"<>|{}()*+?-] | \\[d.+*?(){}|\\-]
          | \[ \^? (?: [\w\ ,:;/@=%#!'"<>.+*?()] | -(?!-) | \\[d.+-] )+ \] )*""",
    re.VERBOSE,
)
CLASS_OR_ESCAPE = re.compile(r"\[(?:\\.|[^\]\\])*\]+|\\.")


@lru_cache(maxsize=4_096)
def compiled(alternatives: tuple[str, ...]) -> re.Pattern[str] | None:
    """Matches whole texts that fit any of the patterns. None if one is no valid pattern."""
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile(f"^(?:{'|'.join(map(_translated, alternatives))})\\Z")
    except (re.error, ValueError, OverflowError, RecursionError):
        return None


def _translated(pattern: str) -> str:
    if PORTABLE.fullmatch(pattern) and "(?" not in pattern:
        return pattern
    from elementpath.regex import RegexError, translate_pattern

    # Outside a class elementpath leaves these to Python, which means other characters by them.
    pattern = CLASS_OR_ESCAPE.sub(
        lambda found: f"[{found[0]}]" if found[0] in (r"\w", r"\W", r"\s", r"\S") else found[0],
        pattern,
    )
    try:
        whole = translate_pattern(
            pattern, back_references=False, lazy_quantifiers=False, anchors=False
        )
    except RegexError as error:
        raise ValueError(pattern) from error
    return whole.removeprefix("^").removesuffix(r"$(?!\n\Z)")
