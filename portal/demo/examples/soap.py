"""Just enough document/literal SOAP 1.1 for the examples."""

import secrets
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import ClassVar, TypeVar

from lxml import etree

SPECIFICATIONS = Path(__file__).with_name("specifications")
SOAP = "http://schemas.xmlsoap.org/soap/envelope/"
MAX_CONVERSATIONS = 10_000

Element = etree._Element
Fields = Mapping[str, object]
State = TypeVar("State")


@dataclass
class Reply:
    status: int
    body: bytes
    content_type: str = "text/xml; charset=utf-8"
    cookie: str = ""


class Refusal(Exception):
    """A fault that the WSDL declares, by the name of its element."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(reason)
        self.name, self.reason = name, reason


class Conversations(OrderedDict[str, State]):
    """What a service remembers of each caller, by secret key. The longest idle are forgotten."""

    def begin(self, state: State) -> str:
        key = secrets.token_hex(8)
        self[key] = state
        if len(self) > MAX_CONVERSATIONS:
            self.popitem(last=False)
        return key

    def resume(self, key: str) -> State | None:
        if key in self:
            self.move_to_end(key)
        return self.get(key)


class SoapService:
    """Checks each request against the schema, then calls the method that `operations` names."""

    schema_file: ClassVar[Path]
    namespace: ClassVar[str]
    operations: ClassVar[Mapping[str, str]]

    def respond(self, message: bytes, cookies: str) -> Reply:
        try:
            request = self._read(message)
        except (etree.XMLSyntaxError, etree.DocumentInvalid) as error:
            return self.reject(error)
        operation = etree.QName(request).localname
        try:
            fields = getattr(self, self.operations[operation])(request)
        except Refusal as refusal:
            detail = self._write(refusal.name, {"reason": refusal.reason})
            return fault(refusal.reason, detail)
        return Reply(HTTPStatus.OK, envelope(self._write(f"{operation}Response", fields)))

    def reject(self, error: Exception) -> Reply:
        """The answer to a message that breaks the schema."""
        return fault(f"The message is not valid. {error.args[0]}")

    @cached_property
    def schema(self) -> etree.XMLSchema:
        schemas = etree.parse(self.schema_file).iter("{http://www.w3.org/2001/XMLSchema}schema")
        return etree.XMLSchema(etree.fromstring(etree.tostring(next(schemas))))

    def _read(self, message: bytes) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(message, parser)
        if root.getroottree().docinfo.doctype:
            raise etree.DocumentInvalid("SOAP allows no document type declaration.")
        requests = root.findall(f"{{{SOAP}}}Body/*")
        if root.tag != f"{{{SOAP}}}Envelope" or len(requests) != 1:
            raise etree.DocumentInvalid("Expected a SOAP 1.1 envelope with one request.")
        self.schema.assertValid(requests[0])
        if etree.QName(requests[0]).localname not in self.operations:
            raise etree.DocumentInvalid("The body names no operation.")
        return requests[0]

    def _write(self, name: str, fields: Fields) -> Element:
        element = etree.Element(f"{{{self.namespace}}}{name}", nsmap={None: self.namespace})
        for field, value in fields.items():
            for item in value if isinstance(value, list) else [value]:
                etree.SubElement(element, f"{{{self.namespace}}}{field}").text = str(item)
        return element


def text(request: Element, field: str) -> str:
    return request.findtext(f"{{*}}{field}", "")


def fault(reason: str, detail: Element | None = None) -> Reply:
    element = etree.Element(f"{{{SOAP}}}Fault", nsmap={"soap": SOAP})
    etree.SubElement(element, "faultcode").text = "soap:Client"
    etree.SubElement(element, "faultstring").text = reason
    if detail is not None:
        etree.SubElement(element, "detail").append(detail)
    return Reply(HTTPStatus.INTERNAL_SERVER_ERROR, envelope(element))


def envelope(content: Element) -> bytes:
    root = etree.Element(f"{{{SOAP}}}Envelope", nsmap={"soap": SOAP})
    etree.SubElement(root, f"{{{SOAP}}}Body").append(content)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
