"""Takes a transition's label apart: `[pre] operation / [post]` or `event [guard] / effect`."""

import re
from collections.abc import Iterator
from contextlib import suppress

from registry.descriptions.files.documents import Mapping, read_documents
from registry.descriptions.formats.drawings.chart import Label
from registry.descriptions.formats.native.manifest import LABEL_KEYS
from registry.descriptions.problems import Place, SpecificationError

MAX_LENGTH = 20_000
# An apostrophe inside a word opens no text.
TOKENS = re.compile(r"""(?<![\w\\])'(?:\\.|[^'\\])*+'|(?<!\\)"(?:\\.|[^"\\])*+"|.""", re.DOTALL)
TAGS = re.compile(rf"\{{\s*({'|'.join(LABEL_KEYS)}):")
CODE = re.compile(r"[=(;\[]|\+\+|--")
NOTES_MARK = "audition:"


def read_label(text: str) -> Label:
    text = text.strip()
    if len(text) > MAX_LENGTH:
        return Label(text, text)
    body, tags = _without_tags(text)
    head, tail = _halves(body)
    event, guards = _without_brackets(head)
    posts = []
    while tail.startswith("[") and (end := _closing(tail)):
        posts.append(tail[1:end].strip())
        tail = tail[end + 1 :].strip()
    return Label(text, event, guards, tuple(posts), tail, tags)


def read_notes(place: Place, comment: str) -> Mapping | None:
    """A comment that starts with `audition:` says what `audition.yaml` could say of the drawing."""
    if not comment.strip().startswith(NOTES_MARK):
        return None
    padded = "\n" * ((place.line or 1) - 1) + comment  # so that errors name the file's own line
    document = read_documents(place.file.removesuffix(".json"), padded.encode())[0]
    notes = document.get("audition") if isinstance(document, Mapping) else None
    return notes if isinstance(notes, Mapping) else None


def split_outside(text: str, separators: str) -> list[str]:
    """Splits, though never within brackets or quotes."""
    cuts = [index for index, token in _outermost(text) if token in separators]
    parts = (text[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True))
    return [part.strip() for part in parts if part.strip()]


def folded(name: str) -> str:
    """What is left of a name without letter case and separators."""
    return re.sub(r"[\W_]", "", name).casefold() or name


def _outermost(text: str) -> Iterator[tuple[int, str]]:
    """The characters that no bracket or quote encloses, the outermost brackets among them."""
    depth = 0
    for match in TOKENS.finditer(text):
        token = match[0]
        if token in ")]}":
            depth = max(depth - 1, 0)
        if not depth and len(token) == 1:
            yield match.start(), token
        if token in "([{":
            depth += 1


def _closing(text: str) -> int | None:
    return next((index for index, token in _outermost(text) if token == "]"), None)


def _without_tags(text: str) -> tuple[str, Mapping | None]:
    start = next((i for i, token in _outermost(text) if token == "{" and TAGS.match(text, i)), None)
    if start is not None and text.endswith("}"):
        with suppress(SpecificationError):
            if isinstance(tags := read_documents("", text[start:].encode())[0], Mapping):
                tags.lines.clear()  # they are lines of the label, not of the file
                return text[:start].strip(), tags
    return text, None


def _halves(text: str) -> tuple[str, str]:
    """The slash in `C/P` or `GET /pets` starts no effect."""
    slashes = [index for index, token in _outermost(text) if token == "/"]
    clear = (i for i in slashes if not text[i + 1 : i + 2].strip() or text[i - 1 : i] in "])")
    index = next(clear, None)
    if index is None and slashes and CODE.search(text[slashes[-1] :].partition(" [")[0]):
        index = slashes[0]
    return (text, "") if index is None else (text[:index].strip(), text[index + 1 :].strip())


def _without_brackets(text: str) -> tuple[str, tuple[str, ...]]:
    rest, guards, start, position = [], [], None, 0
    for index, token in _outermost(text):
        if token == "[":
            start = index
        elif token == "]" and start is not None:
            rest.append(text[position:start])
            guards.append(text[start + 1 : index].strip())
            start, position = None, index + 1
    return " ".join(" ".join([*rest, text[position:]]).split()), tuple(filter(None, guards))
