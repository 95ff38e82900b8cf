"""Tells from its content what each file of a bundle is, by offering it to each format."""

from contextlib import suppress

from registry.descriptions.files import xml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping, read_documents
from registry.descriptions.formats.base import Contents
from registry.descriptions.formats.catalogue import FORMATS
from registry.descriptions.formats.given import MARKDOWN_SUFFIXES, GivenFile
from registry.descriptions.problems import Place, SpecificationError

PROCESS_MARKS = ("wsbpel", "business-process")
XML_SUFFIXES = (".wsdl", ".xsd")  # read as XML however they start
DATA_SUFFIXES = (".xml", ".yaml", ".yml", ".json")  # a broken one is an error, whatever it holds
PROSE_SUFFIXES = (".rst", ".html", ".pdf", *MARKDOWN_SUFFIXES)


def recognise(bundle: Bundle) -> Contents:
    contents = Contents()
    for name in bundle.given:
        file = GivenFile(name, bundle.files[name])
        try:
            _offer(file, contents)
        except SpecificationError as error:
            if _is_meant_for_us(file):
                contents.problems += error.problems
            else:
                contents.others.append(name)
    return contents


def root_tags(bundle: Bundle) -> dict[str, str]:
    """The root element of each given file that is XML."""
    found = {}
    for name in bundle.given:
        with suppress(SpecificationError):
            found[name] = GivenFile(name, bundle.files[name]).root_tag
    return found


def is_process(tag: str) -> bool:
    return xml.local(tag) == "process" and any(mark in tag for mark in PROCESS_MARKS)


def _offer(file: GivenFile, contents: Contents) -> None:
    if file.is_blank and not file.is_named_manifest:  # which may well have nothing to add
        message = "this file is empty. Save or export it again, or leave it out."
        raise SpecificationError.at(Place(file.name), message)
    if file.starts_as_xml or file.suffix in XML_SUFFIXES:
        is_used = any(each.take_xml(file, contents) for each in FORMATS)
    elif any(each.take_text(file, contents) for each in FORMATS):
        is_used = True
    else:
        is_used = file.suffix not in PROSE_SUFFIXES and _offer_documents(file, contents)
    if not is_used:
        contents.others.append(file.name)


def _offer_documents(file: GivenFile, contents: Contents) -> bool:
    """Whether all were taken."""
    taken = [
        isinstance(document, Mapping)
        and any(each.take_document(file, document, contents) for each in FORMATS)
        for document in read_documents(file.name, file.content)
        if document is not None
    ]
    return all(taken)


def _is_meant_for_us(file: GivenFile) -> bool:
    looks_so = file.suffix in DATA_SUFFIXES or any(each.resembles(file) for each in FORMATS)
    return looks_so and file.stem != "readme"
