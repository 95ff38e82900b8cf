"""Finds the values that a conversation took from one answer and put into a later call."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from certification.engine.conversations.turns import Intent, Turn, located_id
from certification.engine.identifiers.fields import field_name, is_id_field, scalars
from certification.engine.identifiers.names import ID_WORDS, in_path, words
from registry.descriptions.values.paths import Path, path_text, value_at
from registry.descriptions.values.validity import written

SURELY_A_TOKEN = 12  # characters; a shorter text may be the same by chance
BY_CHANCE = 4  # below this many characters, it often is
MOST_SOURCES = 50
LOCATED: Path = ("Location header", "id")  # stands for an id that is not in the answer's body


@dataclass(frozen=True)
class Link:
    """The answer of the turn at `index` held `text` at `path`. `name` is a variable for it."""

    name: str
    index: int
    path: Path
    text: str


# For each turn, the link that each of its inputs comes from.
Uses = list[dict[Path, Link]]


def uses_of(turns: list[Turn], any_value: bool = False, located: bool = False) -> Uses:
    """Of ids and tokens; with `any_value`, also of a price or a name that was passed on.

    With `located`, an id may come from a Location header too.
    """
    issued: defaultdict[str, list[tuple[int, Path]]] = defaultdict(list)
    links: dict[tuple[int, Path], Link] = {}
    our_ids: set[str] = set()
    ours: set[str] = set()
    uses: Uses = []
    for index, turn in enumerate(turns):
        uses.append({})
        for path, text in scalars(turn.intent.inputs):
            is_id, sources = _may_be_issued(turn.intent, path, text), issued.get(text, [])
            if not is_id:
                sources = [e for e in sources if any_value and _is_passed_on(e[1], path, text)]
            if sources:
                source = max(sources, key=partial(_kinship, turns, index, path))
                name = _name(source[1], len(links))
                uses[-1][path] = links.setdefault(source, Link(name, *source, text))
            else:
                (our_ids if is_id else ours).add(text)
        for path, text in _given(turn, located):
            is_echo = text in our_ids or (text in ours and not is_id_field(path))
            if not is_echo and len(issued[text]) < MOST_SOURCES:
                issued[text].append((index, path))
    return uses


def _given(turn: Turn, located: bool) -> list[tuple[Path, str]]:
    found = list(scalars(turn.answer.result if turn.answer else None))
    text = located_id(turn) if located else ""
    is_in_body = any(each == text and is_id_field(path) for path, each in found)
    return found + [(LOCATED, text)] * bool(text and not is_in_body)


def _is_passed_on(source: Path, path: Path, text: str) -> bool:
    return bool(text) and (len(text) >= BY_CHANCE or field_name(source) == field_name(path))


def _kinship(
    turns: list[Turn], index: int, path: Path, source: tuple[int, Path]
) -> tuple[bool, int, bool, int]:
    """A user and an order may both have the id 1, and then only names tell which is meant."""
    giver, taker = turns[source[0]].intent.operation, turns[index].intent.operation
    given = {*words(giver.name), *words(path_text(source[1]))} - {*ID_WORDS}
    is_unique = len(written(value_at(turns[index].intent.inputs, path))) >= SURELY_A_TOKEN
    own = set(words(field_name(path))) - {*ID_WORDS}
    shared = 0 if is_unique else len(given & (own or set(words(taker.name))))
    return is_id_field(source[1]), shared, not giver.safe, -source[0]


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


def _may_be_issued(intent: Intent, path: Path, text: str) -> bool:
    is_named = path in intent.unsaid or is_id_field(path) or path[0] in in_path(intent.operation)
    return is_named or (len(text) >= SURELY_A_TOKEN and " " not in text)


def _name(path: Path, number: int) -> str:
    """Fit for an expression and for a shell, and unlike any word that either reserves."""
    return f"{re.sub('[^a-z]', '', field_name(path).lower()) or 'value'}{number + 1}"
