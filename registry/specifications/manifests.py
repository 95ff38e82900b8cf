"""Writes to `audition.yaml` for a form. Runs in the sandbox, without Django."""

from collections.abc import Iterator
from contextlib import suppress

from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.documents import dump
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping, read_documents, text_of
from registry.descriptions.formats.native.entries import plain
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.problems import Problem, SpecificationError
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files, Reading, Refusal, WatchedBundle, reading_of


class ManifestFile:
    """The `audition.yaml` among some files, or the one that they would get."""

    def __init__(self, files: Files) -> None:
        found = recognise(Bundle(files)).of_kind("manifest")
        self.name, self._document = found[0] if found else ("audition.yaml", Mapping(1))
        self.values: Plain = plain(self._document)
        self._files = dict(files)

    def files_with(self, key: str, value: object) -> Files:
        content, wanted = self._files.get(self.name, b""), self.values | {key: value}
        others = [each for each in plain(read_documents(self.name, content)) if each]
        documents = [wanted, *(each for each in others if each != self.values)]
        text = "---\n".join(map(dump, documents))
        with suppress(SpecificationError):
            # Written in place where the layout allows, so that the comments around it survive.
            spliced = self._spliced(text_of(self.name, content), key, dump({key: value}))
            if plain(read_documents(self.name, spliced.encode())) == documents:
                text = spliced
        return list((self._files | {self.name: text.encode()}).items())

    def _spliced(self, text: str, key: str, block: str) -> str:
        lines = text.splitlines()
        starts, end = self._document.lines, len(lines) + 1
        first = starts.get(key, end)
        after = min((line for line in starts.values() if line > first), default=end)
        while after - 1 > first and lines[after - 2].startswith("#"):
            after -= 1
        return "\n".join([*lines[: first - 1], block.rstrip("\n"), *lines[after - 1 :], ""])


def restate(files: Files, changes: Plain) -> Iterator[Reading | Refusal]:
    """Yields once."""
    name = ManifestFile(files).name
    try:
        for key, value in changes.items():
            files = ManifestFile(files).files_with(key, value)
        yield reading_of(read_specification(bundle := WatchedBundle(files)), bundle)
    except SpecificationError as error:
        yield Refusal(storable([_told(each, name) for each in error.problems]))


def _told(problem: Problem, manifest: str) -> str:
    """The form's user never sees the lines of `audition.yaml`."""
    if problem.place and problem.place.file == manifest:
        return problem.message[0].upper() + problem.message[1:]
    return str(problem)
