"""Knows the suites of a testing facet, which are native ones written as XML."""

from registry.descriptions.formats.base import Contents, Format
from registry.descriptions.formats.facets.suites import SUITE_ROOT, suite_document
from registry.descriptions.formats.given import GivenFile


class FacetSuites(Format):
    def take_xml(self, file: GivenFile, contents: Contents) -> bool:
        if is_taken := file.root_tag == SUITE_ROOT:
            contents.of_kind("suite").append((file.name, suite_document(file.name, file.parsed())))
        return is_taken
