"""Reads a testing facet from its files. A link is followed only to another of them."""

import posixpath
from collections.abc import Mapping
from urllib.parse import unquote

from registry.descriptions.exports.documents import dump
from registry.descriptions.files import xml
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.elements import name_of, text_at
from registry.descriptions.formats.agreements.reader import read_agreement
from registry.descriptions.formats.facets.model import Facet, FacetSuite
from registry.descriptions.formats.facets.suites import NAMESPACE, suite_document
from registry.descriptions.formats.facets.writer import DESCRIBED, OVERVIEW
from registry.descriptions.formats.native.entries import plain
from registry.descriptions.formats.native.suites import read_suite
from registry.descriptions.problems import Place, SpecificationError

MOST_LINKS = 200
MARKS = tuple(NAMESPACE.encode(each) for each in ("utf-8", "utf-16-le"))


def first_level(files: Mapping[str, bytes]) -> tuple[str, Element] | None:
    marked = (name for name, content in files.items() if any(e in content for e in MARKS))
    roots = ((name, xml.parse(name, files[name])) for name in marked if not name.endswith(".md"))
    return next((each for each in roots if name_of(each[1]) == "Facet"), None)


def read_facet(files: Mapping[str, bytes]) -> Facet:
    """Raises `SpecificationError`."""
    if (found := first_level(files)) is None:
        message = "These files hold no testing facet. Add its facet.xml, and the files it links."
        raise SpecificationError.at(None, message)
    file, root = found
    description = root.find("{*}FacetDescription")
    name, owner, created, service, release = (text_at(description, e.title()) for e in DESCRIBED)
    facet = Facet(name=name or "Facet", owner=owner, created=created, service=service)
    facet.release = release
    overviews = root.findall(".//{*}Overview/*")
    for target, link in _targets(file, root, files).items():
        alike = (e for e in overviews if (e.tag, e.get("name")) == (link.tag, link.get("name")))
        overview = next(alike, None)
        overviews = [each for each in overviews if each is not overview]
        facts = {key: text_at(overview, key.title()) for key in OVERVIEW}
        if name_of(link) != "QoSAssertions":
            facet.suites.append(_suite(target, files[target], facts))
            continue
        if overview is not None:
            facet.assertion_facts[len(facet.assertions)] = facts
        facet.assertions.append(read_agreement(target, files[target]))
    return facet


def _targets(file: str, root: Element, files: Mapping[str, bytes]) -> dict[str, Element]:
    """A served facet has absolute links, whose files lie beside it once they are downloaded."""
    links, targets = root.findall(".//{*}Data/*"), {}
    if len(links) > MOST_LINKS:
        raise SpecificationError.at(Place(file), f"a facet may link {MOST_LINKS} files.")
    for link in links:
        href, folder = unquote(link.get("href", "")), posixpath.dirname(file)
        spots = (href, posixpath.basename(href.partition("?")[0]))
        paths = (posixpath.normpath(posixpath.join(folder, each)) for each in spots)
        if (target := next((each for each in paths if each in files), None)) is None:
            message = f"it links '{href}', which is not among the files. Add that file."
            raise SpecificationError.at(Place(file, link.sourceline), message)
        targets[target] = link
    return targets


def _suite(file: str, content: bytes, facts: dict[str, str]) -> FacetSuite:
    root = xml.parse(file, content)
    if name_of(root) != "TestSuite":
        message = f"a facet's suite starts with TestSuite, not {name_of(root)}."
        raise SpecificationError.at(Place(file, root.sourceline), message)
    document = suite_document(file, root)
    return FacetSuite(name=read_suite(file, document).name, text=dump(plain(document)), **facts)
