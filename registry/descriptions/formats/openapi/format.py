"""Knows OpenAPI documents."""

from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.base import Contents, Format, has_key, key_marks
from registry.descriptions.formats.given import GivenFile

KEYS = ("openapi", "swagger")


class OpenApi(Format):
    marks = key_marks(*KEYS)

    def take_document(self, file: GivenFile, document: Mapping, contents: Contents) -> bool:
        if is_taken := has_key(document, *KEYS):
            contents.of_kind("openapi").append((file.name, document))
        return is_taken
