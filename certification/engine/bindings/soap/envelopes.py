"""Finds the SOAP envelope in an HTTP body."""

import codecs
from dataclasses import dataclass

from lxml import etree

from certification.engine.bindings.content_types import content_type_of
from certification.engine.bindings.soap.mime import MimePart, inline_binaries, unpacked
from certification.engine.bindings.soap.versions import BY_ENVELOPE, SOAP11, Version
from registry.descriptions.files.xml import Element, cause_of, is_past_limits, parser, tag_of
from registry.descriptions.formats.xsd.complaints import described

Departures = list[tuple[str, str]]
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
UNICODE = ("utf-8", "utf-16", "utf-16le", "utf-16be")


class NoEnvelope(Exception):
    """Its text says what came in the envelope's place."""


class TooDeep(NoEnvelope):
    """It may be an envelope, but the parser gave up."""


@dataclass(slots=True)
class Envelope:
    """`departures` gathers the rules of WS-I Basic Profile that the message breaks."""

    version: Version
    root: Element
    header: Element | None
    body: Element
    attachments: list[MimePart]
    departures: Departures


def open_envelope(content_type: str, content: bytes) -> Envelope:
    kind, attachments = content_type_of(content_type), []
    if is_multipart := kind.media_type == "multipart/related":
        if not (parts := unpacked(content_type, content)):
            raise NoEnvelope("a multipart body without parts")
        first, *attachments = parts
        kind, content = content_type_of(first.content_type), first.content
    root = _parsed(content, kind.charset)
    version = BY_ENVELOPE.get(tag_of(root))
    if version is None:
        raise NoEnvelope(f"{described(tag_of(root))}, which is no SOAP envelope")
    if root.getroottree().docinfo.internalDTD is not None:
        raise NoEnvelope("an envelope with a document type declaration, which SOAP forbids")
    if is_multipart and (missing := inline_binaries(root, attachments)):
        raise NoEnvelope(f"an envelope of which {missing}")
    children = list(root)
    header = children.pop(0) if children and children[0].tag == version.header else None
    if not children or children[0].tag != version.body:
        raise NoEnvelope("an envelope without a Body in its place")
    departures = []
    if len(children) > 1:
        departures.append(("R1011", "the envelope has an element after its Body"))
    if kind.charset and kind.charset not in UNICODE:
        departures.append(("R1012", f"the answer is in {kind.charset}, not UTF-8 or UTF-16"))
    if version is SOAP11 and kind.media_type != version.media_type and not is_multipart:
        departures.append(("R9703", f"the content type is '{kind.media_type}', not text/xml"))
    return Envelope(version, root, header, children[0], attachments, departures)


def _parsed(content: bytes, charset: str | None) -> Element:
    """A byte order mark outranks HTTP's charset, which outranks the XML declaration."""
    try:
        chosen = parser(None if content.startswith(MARKS) else charset, True)
    except (LookupError, ValueError):
        chosen = parser(None, True)
    try:
        return etree.fromstring(content, chosen)
    except etree.XMLSyntaxError as error:
        if is_past_limits(error):
            raise TooDeep("XML nested too deeply to read") from error
        if not content.strip():
            raise NoEnvelope("an empty body") from error
        if b"<" not in content[:100]:
            raise NoEnvelope("a body that is not XML") from error
        raise NoEnvelope(f"XML that is not well-formed ({cause_of(error)})") from error
