"""Text with placeholders: `${variable}`, `${params.name}` or `${variable#path}`.

A path is an XPath or a JSONPath, and may hold placeholders itself. `$${` stands for `${`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from registry.descriptions.model.suite import Action, Jump, Let, Step, Template
from registry.descriptions.wording import clipped

PARAMS = "params."
MAX_DEPTH = 10
OPENING = re.compile(r"\$?\$\{")
BRACE = re.compile(r"[{}]")


class TemplateError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Placeholder:
    name: str
    path: Template = ""


def split(text: str) -> Iterator[tuple[str, str | None]]:
    """Each stretch of plain text, with the inside of the placeholder that follows it."""
    position = 0
    while opening := OPENING.search(text, position):
        before = text[position : opening.start()]
        if opening[0] == "$${":
            yield before + "${", None
            position = opening.end()
        else:
            position = _closing(text, opening.end())
            yield before, text[opening.end() : position - 1]
    yield text[position:], None


@lru_cache(maxsize=4096)
def pieces(template: Template) -> tuple[str | Placeholder, ...]:
    found: list[str | Placeholder] = []
    for text, inside in split(template):
        found.append(text)
        if inside is not None:
            name, _, path = inside.partition("#")
            found.append(Placeholder(name, path))
    return tuple(found)


def quoted(text: str) -> Template:
    """The template that gives exactly this text."""
    return text.replace("${", "$${")


def placeholders(template: Template) -> Iterator[Placeholder]:
    for piece in pieces(template):
        if isinstance(piece, Placeholder):
            yield piece
            yield from placeholders(piece.path)


def templates_of(action: Action) -> list[Template]:
    match action:
        case Step():
            checked = [text for check in action.checks for text in (check.path, check.value)]
            return [*(action.send.templates if action.send else ()), *checked]
        case Let():
            return list(action.values.values())
        case Jump():
            return [action.when]
    return []


def names_in(action: Action) -> list[str]:
    return [each.name for template in templates_of(action) for each in placeholders(template)]


def params_in(action: Action) -> list[str]:
    return [name.removeprefix(PARAMS) for name in names_in(action) if name.startswith(PARAMS)]


def _closing(text: str, start: int) -> int:
    depth = 1
    for brace in BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth > MAX_DEPTH:
            raise TemplateError(f"placeholders may be nested at most {MAX_DEPTH} deep")
        if not depth:
            return brace.end()
    name = re.split(r"[^\w#.]", text[start : start + 100])[0]
    raise TemplateError(f"the placeholder '${{{clipped(name, 40)}' has no closing brace")
