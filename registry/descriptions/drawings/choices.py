"""Writes the bindings that a user chose into the text of `audition.yaml`."""

from collections.abc import Mapping as Choices
from typing import Any

from registry.descriptions.documents import Mapping, read_documents
from registry.descriptions.exports.documents import dump
from registry.descriptions.native.entries import plain
from registry.descriptions.native.manifest import read_manifest

FILE = "audition.yaml"


def with_bindings(
    text: str, drawing: str, labels: Choices[str, Any], phrases: Choices[str, str] | None = None
) -> str:
    """Each label maps to an operation's name, or to keys such as `{"ignore": True}`.

    Only the `drawings` section is written anew, so comments elsewhere stay.
    """
    document = next(iter(read_documents(FILE, text.encode())), None) or Mapping(1)
    read_manifest(FILE, document)
    drawings = plain(document.get("drawings")) or {}
    own = drawings[drawing] = drawings.get(drawing) or {}
    for key, chosen in (("labels", labels), ("phrases", phrases or {})):
        for name, value in chosen.items():
            own[key] = section = own.get(key) or {}
            if isinstance(section.get(name), dict) and isinstance(value, str):
                value = section[name] | {"call": value}
            section[name] = value
    lines = text.removeprefix("\ufeff").split("\n")
    if document and lines[document.line - 1].startswith(("{", " ")):
        return dump(plain(document) | {"drawings": drawings})
    start = document.lines.get("drawings", len(lines) + 1) - 1
    end = min(
        (line - 1 for line in document.lines.values() if line > start + 1), default=len(lines)
    )
    while end > start and lines[end - 1][:1] in ("#", ""):
        end -= 1
    before = "\n".join(lines[:start]).rstrip("\n")
    return (f"{before}\n" if before else "") + dump({"drawings": drawings}) + "\n".join(lines[end:])
