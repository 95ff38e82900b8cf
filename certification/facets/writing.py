"""Writes a facet's XML, and the WSDL that links it. Runs in the sandbox, without Django."""

from collections.abc import Iterator

from lxml import etree

from certification.engine.bindings.soap.serving_documents import Documents
from registry.descriptions.files import xml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.agreements.reader import read_agreement
from registry.descriptions.formats.facets.model import Facet
from registry.descriptions.formats.facets.writer import facet_files, link_facet
from registry.descriptions.formats.soapui.reader import is_project
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files


def write_facet(facet: Facet, levels: list[str], folder: str) -> Iterator[dict[str, bytes]]:
    """`folder` is the address under which the files are served, if they are."""
    facet.assertions = [read_agreement("levels.yaml", each.encode()) for each in levels]
    yield facet_files(facet, lambda name: folder + name)


def write_wsdl(
    files: Files, number: str, address: str, endpoint: str, facet_address: str
) -> Iterator[bytes]:
    """The WSDL as served at `address`, or its import of that number. Empty if there is none."""
    interface = read_specification(bundle := Bundle(files)).interface
    reply = Documents(bundle, interface.file).reply(number, address)
    root = xml.parse("wsdl", reply.body) if reply.status == 200 else None
    if root is None or is_project(root):  # a SoapUI project holds more than its WSDL
        yield b""
        return
    for element in root.iter("{*}address"):
        if element.get("location") == address:
            element.set("location", endpoint)
    if number == "0":
        link_facet(root, facet_address)
    yield etree.tostring(root, xml_declaration=True, encoding="UTF-8")
