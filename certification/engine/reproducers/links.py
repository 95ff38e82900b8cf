"""Finds the values that a conversation took from one answer and put into a later call."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from certification.engine.identifiers.names import ID_WORDS, in_path, words
from certification.engine.turns import Intent, Turn
from registry.descriptions.paths import Path
from registry.descriptions.shapes import Value
from registry.descriptions.validity import written

SURELY_A_TOKEN = 12  # characters; a shorter text may be the same by chance


@dataclass(frozen=True)
class Link:
    """The answer of the turn at `index` held `text` at `path`. `name` is a variable for it."""

    name: str
    index: int
    path: Path
    text: str


# For each turn, the link that each of its inputs comes from.
Uses = list[dict[Path, Link]]


def uses_of(turns: list[Turn]) -> Uses:
    issued: dict[str, tuple[int, Path]] = {}
    links: dict[str, Link] = {}
    ours: set[str] = set()
    uses: Uses = []
    for index, turn in enumerate(turns):
        uses.append({})
        for path, text in scalars(turn.intent.inputs):
            if not _may_be_issued(turn.intent, path, text):
                continue
            if text in issued and text not in links:
                links[text] = Link(_name(issued[text][1], len(links)), *issued[text], text)
            if text in links:
                uses[-1][path] = links[text]
            else:
                ours.add(text)
        for path, text in scalars(turn.answer.result if turn.answer else None):
            is_better = text not in issued or (issued[text][0] == index and _is_id(path))
            if is_better and text not in ours:
                issued[text] = index, path
    return uses


def given_by(uses: Uses, index: int) -> list[Link]:
    return list(
        dict.fromkeys(link for each in uses for link in each.values() if link.index == index)
    )


def spliced(text: str, used: dict[Path, Link], plain: Callable[[str], str], variable: str) -> str:
    """Raw XML, JSON or a URL, with `variable` (a format for its name) where each value stood."""
    spots: dict[tuple[int, int], Link] = {}
    for path, link in used.items():
        field = re.escape(field_name(path))
        before = rf'\b{field}(?: [^<>]*)?>|"{field}":\s*"?|\b{field}(?:=|: )|/'
        for found in re.finditer(rf"(?:{before})({re.escape(link.text)})(?![\w.])", text):
            spots[found.span(1)] = link
    pieces, position = [], 0
    for (start, end), link in sorted(spots.items()):
        pieces += [plain(text[position:start]), variable.format(link.name)]
        position = end
    return "".join([*pieces, plain(text[position:])])


def field_name(path: Path) -> str:
    return next((each for each in reversed(path) if isinstance(each, str)), "")


def scalars(value: Value, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from scalars(each, (*path, key))
    elif value is not None and not isinstance(value, bool):
        yield path, written(value)


def _may_be_issued(intent: Intent, path: Path, text: str) -> bool:
    is_named = path in intent.unsaid or _is_id(path) or path[0] in in_path(intent.operation)
    return is_named or (len(text) >= SURELY_A_TOKEN and " " not in text)


def _is_id(path: Path) -> bool:
    return any(word in ID_WORDS for word in words(field_name(path))[-1:])


def _name(path: Path, number: int) -> str:
    """Fit for an expression and for a shell, and unlike any word that either reserves."""
    return f"{re.sub('[^a-z]', '', field_name(path).lower()) or 'value'}{number + 1}"
