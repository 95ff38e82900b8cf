"""Writes a testing facet as XML on two levels, and links it from a WSDL."""

from collections.abc import Callable

from lxml import etree
from lxml.builder import ElementMaker

from registry.descriptions.files import xml
from registry.descriptions.files.documents import Mapping, read_documents
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.wsla_writer import wsla
from registry.descriptions.formats.facets.model import Facet, FacetSuite
from registry.descriptions.formats.facets.suites import NAMESPACE, suite_element
from registry.descriptions.formats.native.suites import read_suite
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.wording import printable

FIRST_LEVEL = "facet.xml"
DESCRIBED = ("name", "owner", "created", "service", "release")
OVERVIEW = ("owner", "strategy", "tool", "coverage")
LINK = xml.qualified(NAMESPACE, "TestingFacet")
E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def facet_files(facet: Facet, href: Callable[[str], str] = str) -> dict[str, bytes]:
    """By name, `facet.xml` first. `href` makes a link of a name; by default it is relative."""
    overview, data, files = E.Overview(), E.Data(), {}
    for number, suite in enumerate(facet.suites, 1):
        files[name := f"suite-{number}.xml"] = _serialised(suite_element(_document(suite)))
        overview.append(E.TestSuite(*_facts(suite, OVERVIEW), name=printable(suite.name)))
        data.append(E.TestSuite(name=printable(suite.name), href=href(name)))
    for number, agreement in enumerate(facet.assertions, 1):
        files[name := f"qos-{number}.xml"] = wsla(agreement)
        if facts := facet.assertion_facts.get(number - 1):
            stated = (E(key.title(), printable(facts[key])) for key in OVERVIEW if facts.get(key))
            overview.append(E.QoSAssertions(*stated, name=printable(agreement.name)))
        data.append(E.QoSAssertions(name=printable(agreement.name), href=href(name)))
    description = E.FacetDescription(*_facts(facet, DESCRIBED))
    root = E.Facet(description, E.TestSpecification(overview, data))
    return {FIRST_LEVEL: _serialised(root), **files}


def link_facet(definitions: Element, url: str) -> None:
    """Adds an extension element to a WSDL's root, where clients that do not know it pass it by."""
    for earlier in definitions.findall(LINK):
        definitions.remove(earlier)
    link = etree.Element(LINK, href=url, nsmap={"facet": NAMESPACE})
    link.tail = definitions.text
    documentation = definitions.find("{*}documentation")
    definitions.insert(0 if documentation is None else definitions.index(documentation) + 1, link)


def _facts(source: Facet | FacetSuite, names: tuple[str, ...]) -> list[Element]:
    return [E(name.title(), printable(text)) for name in names if (text := getattr(source, name))]


def _document(suite: FacetSuite) -> Mapping:
    documents = read_documents(suite.name, suite.text.encode())
    if len(documents) != 1 or not isinstance(documents[0], Mapping):
        raise SpecificationError.at(Place(suite.name), "this must hold exactly one suite.")
    read_suite(suite.name, documents[0])
    return documents[0]


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
