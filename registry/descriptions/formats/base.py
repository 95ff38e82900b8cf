"""What a format must do to be read: know its own files, and put what they hold among the rest."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.given import GivenFile
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.model.suite import Suite
from registry.descriptions.problems import Problem

if TYPE_CHECKING:
    from registry.descriptions.formats.drawings.chart import Chart
    from registry.descriptions.formats.soapui.project import Project


@dataclass
class Contents:
    """What the files of a bundle hold. No format found anything in the `others`."""

    protocols: list[Protocol] = field(default_factory=list)
    suites: list[Suite] = field(default_factory=list)
    # These can be read only once all the files are known.
    wsdls: list[str] = field(default_factory=list)
    documents: dict[str, list[tuple[str, Mapping]]] = field(default_factory=dict)
    charts: list["Chart"] = field(default_factory=list)
    projects: list["Project"] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def of_kind(self, kind: str) -> list[tuple[str, Mapping]]:
        """The documents of one kind: `openapi`, `protocol`, `suite` or `manifest`."""
        return self.documents.setdefault(kind, [])


class Format:
    """Overrides the `take_` method for its syntax, which says whether it took what was offered.

    Every format is loaded for every specification, so each imports a slow reader only to use it.
    """

    suffixes: tuple[str, ...] = ()
    marks: re.Pattern[str] | None = None

    def resembles(self, file: GivenFile) -> bool:
        """If so, a broken file is an error. Any other is merely passed over."""
        return file.suffix in self.suffixes or bool(self.marks and self.marks.search(file.start))

    def take_xml(self, file: GivenFile, contents: Contents) -> bool:
        return False

    def take_text(self, file: GivenFile, contents: Contents) -> bool:
        """Is offered each file that is not XML, before that is read as YAML or JSON."""
        return False

    def take_document(self, file: GivenFile, document: Mapping, contents: Contents) -> bool:
        """Is offered each document of a YAML or JSON file."""
        return False


def has_key(document: Mapping, *keys: str) -> bool:
    """A schema fragment may well have a property called `protocol`, but not with a name."""
    return any(key in document and not isinstance(document[key], Mapping) for key in keys)


def key_marks(*keys: str) -> re.Pattern[str]:
    """Finds these keys at the top of YAML, even where it cannot be parsed."""
    return re.compile(rf"""^["']?({"|".join(keys)})["']?\s*:""", re.MULTILINE)


def xml_marks(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\A\s*<.*{pattern}", re.DOTALL)
