"""Knows native protocols and suites, and `audition.yaml`."""

from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.base import Contents, Format, has_key, key_marks
from registry.descriptions.formats.given import GivenFile
from registry.descriptions.formats.native.manifest import MANIFEST_KEYS

PROTOCOL_KEYS, SUITE_KEYS = ("protocol", "transitions"), ("suite", "cases")


class Native(Format):
    marks = key_marks(*PROTOCOL_KEYS, *SUITE_KEYS)

    def take_document(self, file: GivenFile, document: Mapping, contents: Contents) -> bool:
        if kind := _kind(file, document):
            contents.of_kind(kind).append((file.name, document))
        return bool(kind)


def _kind(file: GivenFile, document: Mapping) -> str:
    if has_key(document, *PROTOCOL_KEYS):
        return "protocol"
    if has_key(document, *SUITE_KEYS):
        return "suite"
    is_manifest = file.is_named_manifest or (document and document.keys() <= set(MANIFEST_KEYS))
    return "manifest" if is_manifest else ""
